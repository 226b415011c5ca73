"""The language of quantities: text -> a tree for each line -> its value.

`sheet` is the way in. `parser` has the grammar, `wordings` the wordings, and `functions` the functions.
"""
