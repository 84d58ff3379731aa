"""From a file to a frame of throws: `sheets` gives the cells, `layout` the role of each column,
`rows` the throws, and `doubts` the warnings. `reading` runs them in turn. It knows no solver."""
