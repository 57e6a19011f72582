(* Spans and orthogonality (chapter 6). *)
From Ands Require Export Curves.

(* The finite linear combinations of the columns in E. *)
Inductive span {m} (E : Subset m) : Subset m :=
| span_zero : span E (mzero m 1)
| span_step c z y : E z -> span E y -> span E (madd (mscale c z) y).

Definition orthogonal {m} (omega : Mat 1 m) (E : Subset m) : Prop :=
  forall z, E z -> number (mmul omega z) = 0.
