<annotation>
  <filename>im1.jpg</filename>
  <object><name>helmet</name><bndbox><xmin>8</xmin><ymin>8</ymin><xmax>32</xmax><ymax>24</ymax></bndbox></object>
  <object><name>head</name><bndbox><xmin>32</xmin><ymin>4</ymin><xmax>48</xmax><ymax>16</ymax></bndbox></object>
</annotation>
