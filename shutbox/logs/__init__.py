"""From a file to a frame of throws, in three steps. It knows no solver.

`sheets` gives the cells, `layout` and `columns` say which column has which role, and `rows` ends
each row as a throw, as left out with its reason, or as a refusal. `reading` runs them in turn.
The rest serve these: `cells` reads one cell, `naming` the user's `columns`, and `summaries` finds
the rows that sum up the others.
"""
