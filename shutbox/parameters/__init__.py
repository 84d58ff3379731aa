"""From what was typed, in a cell, a flag or a file, to the terms that a notebook works with.

notebooks    the usual values; and what a notebook's file declares, with defaults and comments
kernel       what they are in a running notebook, where `history` tells one pass from the next
files        a YAML or JSON file of them; `records` has what is special about a run's own
values       one value of a parameter of shutbox's, as people type it
own_values   one value of a parameter of the user's, in the shape of its default
terms        all the values together, checked: the rules, the players and the rest

Under `shutbox run`, `run.catalogue.assign` reads and checks what was typed, and papermill puts it
in a cell below the notebook's own. From there on all is as in JupyterLab: the notebook makes a
`Report`, which asks `kernel` for the values, and `terms` for `report.terms`.
"""
