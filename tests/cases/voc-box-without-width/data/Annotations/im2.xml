<annotation>
  <filename>im2.jpg</filename>
  <object><name>helmet</name><bndbox><xmin>8</xmin><ymin>8</ymin><xmax>32</xmax><ymax>24</ymax></bndbox></object>
</annotation>
