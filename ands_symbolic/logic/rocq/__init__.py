"""Has Rocq, an outside checker, prove the formulas that the kernel takes without proof."""
