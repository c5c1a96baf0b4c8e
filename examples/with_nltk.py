"""Use NLTK's tokenizers and stemmers as they are. None of these needs NLTK's downloaded data."""

from nltk.stem import PorterStemmer
from nltk.tokenize import TweetTokenizer

import textsim

a, b = "Great ferry :-)", "great ferry"
print(f"TweetTokenizer: {textsim.similarity(a, b, 'jaccard', tokenizer=TweetTokenizer(preserve_case=False)):.2f}")

stems = textsim.Tokenizer(stem=PorterStemmer())
print(f"PorterStemmer: {textsim.similarity('running foxes', 'the fox runs', tokenizer=stems):.2f}")
