"""The judge behind ``metric="auto"``: the probability that two rows are the same thing.

Read it in the order of the work: ``lexicon`` and ``rows`` describe the cells, ``fields`` chooses the columns,
``candidates`` finds the pairs worth judging, ``measures`` compares them, ``hearing`` has two forests weigh the
measures, and ``learning`` corrects that by the user's answers.
"""
