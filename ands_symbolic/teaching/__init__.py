"""The tutor, the HTML report and the figures, all drawn from the checked proofs."""
