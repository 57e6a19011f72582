(* The facts about the lexicographic order. *)
From Ands Require Import Lists.
From Ands Require Fact.

Lemma least (P : nat -> Prop) i : P i -> exists i, P i /\ forall i', (i' < i)%nat -> ~ P i'.
Proof.
  induction i as [i IH] using lt_wf_ind; intros.
  destruct (classic (exists i', (i' < i)%nat /\ P i')) as [(i' & ? & ?)|None]; [eauto|].
  exists i; split; [easy|]. intros i' ? ?; eauto.
Qed.

Section Order.
Context {m k : nat}.
Implicit Types A B C : Mat m k.

Lemma before_total A B : A = B \/ before A B \/ before B A.
Proof.
  destruct (classic (exists i j, A i j <> B i j)) as [[i0 Differ]|Same].
  - apply (least (fun i => exists j, A i j <> B i j)) in Differ as (i & [j0 Differ] & Rows).
    apply (least (fun j => A i j <> B i j)) in Differ as (j & Differ & Columns).
    assert (Agree : forall i' j', (i' < i \/ i' = i /\ j' < j)%nat -> A i' j' = B i' j').
    { intros i' j' [|[-> ?]]; apply NNPP; [intro; apply (Rows i') | ]; eauto. }
    right. destruct (Rdichotomy _ _ Differ); [left|right]; exists i, j; split; auto.
    intros; symmetry; auto.
  - left. apply mat_eq; intros. apply NNPP; eauto.
Qed.

Lemma before_transitive A B C : before A B -> before B C -> before A C.
Proof.
  intros (i & j & Less & Agree) (i' & j' & Less' & Agree').
  assert ((i < i' \/ i = i' /\ j < j') \/ (i' < i \/ i' = i /\ j' < j) \/ i = i' /\ j = j')%nat
    as [|[|[<- <-]]] by lia.
  - exists i, j. rewrite <- Agree' by easy. split; [easy|]. intros; rewrite Agree, Agree'; easy || lia.
  - exists i', j'. rewrite Agree by easy. split; [easy|]. intros; rewrite Agree, Agree'; easy || lia.
  - exists i, j. split; [lra|]. intros; now rewrite Agree, Agree'.
Qed.

Lemma before_strict A B : ~ (before A B /\ before B A).
Proof. intros [H H']. destruct (before_transitive _ _ _ H H') as (i & j & ? & _). lra. Qed.

Lemma before_opposite A : before (mzero m k) (mneg A) <-> before A (mzero m k).
Proof.
  assert (Everywhere : forall i j, mzero m k i j = 0 /\ mneg A i j = - A i j).
  { intros i j. destruct (classic (i < m /\ j < k)%nat); [now entries|].
    rewrite !outside by easy. lra. }
  split; intros (i & j & Less & Agree); exists i, j; (split; [destruct (Everywhere i j); lra|]);
    intros i' j' H; specialize (Agree i' j' H); destruct (Everywhere i' j'); lra.
Qed.

End Order.

Theorem column_order : Fact.column_order.
Proof.
  intros setting r v. rewrite before_opposite.
  split; [apply before_strict | pose proof (before_total v (mzero n 1)); tauto].
Qed.

Theorem row_order : Fact.row_order.
Proof. intros setting r. apply before_strict. Qed.

Theorem total_order : Fact.total_order.
Proof.
  intros setting r. split; [apply before_total|]. intros f f' f'' []. now apply before_transitive with f'.
Qed.
