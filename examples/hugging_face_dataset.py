"""Clean a Hugging Face Dataset. Questions that share a context stay, and a copy with a typo goes."""

from datasets import Dataset

import textsim

context = "The ferry leaves the north pier at noon, and reaches the island after fifty minutes."
questions = ["When does the ferry leave?", "How long is the crossing?", "How long is the crosing?"]
dataset = Dataset.from_dict({"context": [context] * 3, "question": questions})

result = textsim.dedup(dataset)
clean = dataset.select(result.kept)
print(result.plan)
print(f"Kept {len(clean)} of {len(dataset)}: {list(clean['question'])}")
