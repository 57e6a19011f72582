(* The facts that repeat a standing hypothesis. *)
From Ands Require Import Matrices.
From Ands Require Fact.

Theorem positive_tau : Fact.positive_tau.
Proof. intros setting r. apply tau_positive. Qed.

Theorem bounded_activation : Fact.bounded_activation.
Proof. intros setting r. apply g_bounded. Qed.

Theorem varying_activation : Fact.varying_activation.
Proof. intros setting r. apply g_varies. Qed.
