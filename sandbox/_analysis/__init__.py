"""The reasons behind verdicts: explanations, checks and diagnoses. Needs no window."""
