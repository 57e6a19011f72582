"""Theorem 3.6 for Van der Pol's oscillator: find an A-NDS, prove its error, and check the proof."""

from pathlib import Path

from ands_symbolic import approximate, check

target = Path(__file__).parent / "targets" / "van_der_pol.ands"
found = approximate(target, box="-1:1,-1:1", time="1/2", error="1e-3")
print(found)
print(check(found.certificate()))
