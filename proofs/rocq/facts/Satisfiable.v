(* The standing hypotheses can be met, with g = tanh. *)
From Ands Require Import Comparisons.
From Ands Require Sussmann.

Theorem satisfiable : forall size time, (1 <= size)%nat -> 0 < time ->
  exists setting : Setting, n = size /\ tau = time /\ g = tanh.
Proof.
  intros size time Size Time.
  unshelve eexists (Build_Setting size time tanh Size Time (scalar_smooth tanh_curve) _ _);
    [| |easy].
  - exists 1; intros t. generalize (Sussmann.tanh_between t). by_signs.
  - destruct (mean_value_amid tanh (fun t => 1 - tanh t * tanh t) 0 1) as (t & _ & Chord);
      [auto using tanh_derives|].
    exists 0, 1. generalize (Sussmann.tanh_between t). nra.
Qed.
