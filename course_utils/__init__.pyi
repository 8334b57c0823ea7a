# The public names. __init__.py reads this file, and imports each one when it is first used.

from .baselines.linear import LinearBaseline as LinearBaseline
from .baselines.ngrams import (
    ngram_losses as ngram_losses,
    ngram_probabilities as ngram_probabilities,
)
from .data.books import load_books as load_books
from .data.corpus import Corpus as Corpus, load_text as load_text
from .data.glove import load_glove as load_glove
from .data.hub import fetch_model as fetch_model
from .data.imdb import load_imdb as load_imdb
from .data.labelled import LabelledData as LabelledData, load_table as load_table
from .data.practice import (
    practice_reviews as practice_reviews,
    practice_text as practice_text,
    practice_titles as practice_titles,
    practice_vectors as practice_vectors,
)
from .data.tagged import load_tagged as load_tagged
from .data.treebank import load_treebank as load_treebank
from .display.notices import notice as notice
from .display.plots import (
    plot_bars as plot_bars,
    plot_coloured_text as plot_coloured_text,
    plot_comparison as plot_comparison,
    plot_confusion as plot_confusion,
    plot_grid as plot_grid,
    plot_history as plot_history,
)
from .display.style import COLOURS as COLOURS, literal as literal, visible as visible
from .display.widgets import explore as explore
from .errors import (
    InputError as InputError,
    TrainingDiverged as TrainingDiverged,
    require_choice as require_choice,
)
from .exercises import check as check
from .history import History as History, last_history as last_history
from .readers.plain_text import read_text as read_text
from .readers.tables import read_labelled as read_labelled
from .readers.vectors import WordVectors as WordVectors, read_vectors as read_vectors
from .sampling import (
    next_probabilities as next_probabilities,
    sample as sample,
    sample_many as sample_many,
    usable_prompt as usable_prompt,
)
from .scores import (
    class_probabilities as class_probabilities,
    score_classifier as score_classifier,
    score_language_model as score_language_model,
)
from .settings import is_quick as is_quick
from .text.padding import (
    Batch as Batch,
    batch_rows as batch_rows,
    drop_words as drop_words,
    pad as pad,
    padded_batches as padded_batches,
    truncate as truncate,
)
from .text.ratios import ratio_tables as ratio_tables
from .text.streams import random_chunks as random_chunks, stream_batches as stream_batches
from .text.token_lists import TokenLists as TokenLists
from .text.tokens import Tokenizer as Tokenizer, clean as clean, tokenize as tokenize
from .text.vocabulary import (
    PAD_ID as PAD_ID,
    UNKNOWN_ID as UNKNOWN_ID,
    Vocabulary as Vocabulary,
    embedding_matrix as embedding_matrix,
)
from .training.checkpoints import (
    Checkpoint as Checkpoint,
    load_checkpoint as load_checkpoint,
    save_checkpoint as save_checkpoint,
)
from .training.frameworks import (
    classifier as classifier,
    predictor as predictor,
    setup_tensorflow as setup_tensorflow,
    setup_torch as setup_torch,
    speed_up as speed_up,
)
from .training.loop import fit as fit
from .training.runs import Run as Run, start_run as start_run
from .training.saved_model import SavedModel as SavedModel, load_model as load_model
from .training.steps import plan_steps as plan_steps, warm_up_schedule as warm_up_schedule
