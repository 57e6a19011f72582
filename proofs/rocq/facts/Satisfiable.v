(* The standing hypotheses can be met, with g = tanh. *)
From Ands Require Import Setting.

(* Each derivative of tanh is a polynomial in tanh. *)
Inductive Polynomial := Constant (c : R) | Tanh | Plus (p q : Polynomial) | Times (p q : Polynomial).

Fixpoint evaluated p t :=
  match p with
  | Constant c => c
  | Tanh => tanh t
  | Plus p q => evaluated p t + evaluated q t
  | Times p q => evaluated p t * evaluated q t
  end.

Fixpoint derived p :=
  match p with
  | Constant _ => Constant 0
  | Tanh => Plus (Constant 1) (Times (Constant (-1)) (Times Tanh Tanh))
  | Plus p q => Plus (derived p) (derived q)
  | Times p q => Plus (Times (derived p) q) (Times p (derived q))
  end.

Lemma cosh_dominates t : - cosh t < sinh t < cosh t.
Proof. unfold sinh, cosh. pose proof (exp_pos t). pose proof (exp_pos (- t)). lra. Qed.

Lemma derived_right p t : derivable_pt_lim (evaluated p) t (evaluated (derived p) t).
Proof.
  induction p; cbn [evaluated derived].
  - apply derivable_pt_lim_const.
  - pose proof (cosh_dominates t).
    replace (1 + _) with ((cosh t * cosh t - sinh t * sinh t) / (cosh t)²)
      by (unfold tanh, Rsqr; field; lra).
    apply (derivable_pt_lim_div sinh cosh);
      [apply derivable_pt_lim_sinh | apply derivable_pt_lim_cosh | lra].
  - now apply derivable_pt_lim_plus.
  - now apply (derivable_pt_lim_mult (evaluated p1) (evaluated p2)).
Qed.

Lemma tanh_times_cosh t : tanh t * cosh t = sinh t.
Proof. pose proof (cosh_dominates t). unfold tanh; field; lra. Qed.

Theorem satisfiable : forall size time, (1 <= size)%nat -> 0 < time ->
  exists setting : Setting, n = size /\ tau = time /\ g = tanh.
Proof.
  intros size time Size Time.
  unshelve eexists (Build_Setting size time tanh Size Time _ _ _); [| | |easy].
  - exists (fun k => evaluated (Nat.iter k derived Tanh)). split; [easy|].
    intros; apply derived_right.
  - exists 1; intros t. pose proof (cosh_dominates t). pose proof (tanh_times_cosh t).
    apply Rabs_le; nra.
  - exists 0, 1. intros Same. pose proof (sinh_lt 0 1 Rlt_0_1) as Less.
    rewrite <- (tanh_times_cosh 1), <- Same in Less. unfold tanh in Less. rewrite sinh_0 in Less. lra.
Qed.
