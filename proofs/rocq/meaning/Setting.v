(* The standing hypotheses. Every fact is proved for each setting, and for each r >= 0. *)
From Ands Require Export Finite.

(* There is a k-th derivative for each k. *)
Definition smooth (f : R -> R) : Prop :=
  exists D : nat -> R -> R, D O = f /\ forall k t, derivable_pt_lim (D k) t (D (S k) t).

Class Setting := {
  n : nat;
  tau : R;
  g : R -> R;
  n_positive : (1 <= n)%nat;
  tau_positive : 0 < tau;
  g_smooth : smooth g;
  g_bounded : exists B, forall t, Rabs (g t) <= B;
  g_varies : exists s t, g s <> g t;
}.
