"""The judge behind ``metric="auto"``: the probability that two rows are the same thing.

``fitting`` runs the stages: ``distinct_records`` reads the tables, ``blocking`` finds the pairs worth comparing,
``comparisons`` compares their cells, and ``classifier`` weighs that. ``rivals``, ``sources``, ``meaning``,
``precedents`` and ``prose`` then adjust the log-odds. ``learning`` corrects it by the user's answers.
"""
