"""From a file to a frame of throws. Headers decide; cells can only raise a doubt; and a doubt is a
refusal that says how to choose.

`sheets` gives the cells, `layout` the role of each column by the names in `naming`, and `rows` the
throws, which `doubts` then looks over. `reading` runs them in turn, and `copies` keeps the result
for a run. It knows no solver.
"""
