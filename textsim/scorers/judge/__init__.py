"""The judge behind ``metric="auto"``: the probability that two rows are the same thing.

Read it in the order of the work: ``lexicon`` and ``rows`` describe the cells, ``fields`` chooses the columns,
``candidates`` finds the pairs worth judging, ``measures`` compares them, ``hearing`` has two forests weigh the
measures, and ``learning`` corrects that by the user's answers.

``fitting`` runs these steps. A ``Docket`` is the distinct rows, ``Company`` the pairs around a pair, and ``Habits``
how duplicates differ. A ``Witness`` adds log-odds, an ``Opinion`` holds the probabilities, and ``Verdicts`` looks
them up by the call's rows.
"""
