"""From a log's throws to luck and skill (`luck`), a test of its dice (`pearson`, `bias`), and the
words for both (`verdicts`)."""
