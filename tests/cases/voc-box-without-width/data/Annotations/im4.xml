<annotation>
  <filename>im4.jpg</filename>
  <object><name>helmet</name><bndbox><xmin>8</xmin><ymin>8</ymin><xmax>8</xmax><ymax>24</ymax></bndbox></object>
</annotation>
