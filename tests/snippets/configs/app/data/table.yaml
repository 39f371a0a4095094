path: ${root}/table.csv
