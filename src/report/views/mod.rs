//! Answers for the page: charts, the grid, and the file and batch views.
