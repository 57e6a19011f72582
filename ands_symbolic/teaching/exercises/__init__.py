"""The kinds of question, each judged by the exact engine."""
