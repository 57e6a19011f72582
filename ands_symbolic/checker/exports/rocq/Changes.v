(** * Changes of coordinates and time. States are counted from 0. *)

Definition image (rows : list (list R)) (v : list R) : list R := map (fun a => dot a v) rows.
Definition scaled (s : R) (v : list R) : list R := map (Rmult s) v.
(** The matrix (q P), with the bias first as in A. *)
Definition table (n : nat) (P : nat -> nat -> R) (q : nat -> R) : list (list R) :=
  map (fun i => q i :: map (P i) (seq 0 n)) (seq 0 n).
(** The point P x + q, and the velocity P v. *)
Definition moved n P q x : list R := image (table n P q) (1 :: x).
Definition pushed n P q v : list R := image (table n P q) (0 :: v).
Definition undoes n Q p P q : Prop := forall x, length x = n -> moved n Q p (moved n P q x) = x.

(** s is positive, y = P x + q has an inverse, and Y(P x + q) = s P X(x) at every point. *)
Definition carries n P q s (X Y : list R -> list R) : Prop :=
  0 < s /\ (exists Q p, undoes n Q p P q /\ undoes n P q Q p) /\
  forall x, length x = n -> Y (moved n P q x) = scaled s (pushed n P q (X x)).

Definition identity (i j : nat) : R := if Nat.eqb i j then 1 else 0.
Definition origin (i : nat) : R := 0.
Definition coordinate (v : list R) (i : nat) : R := nth i v 0.
Definition entry (rows : list (list R)) (i j : nat) : R := nth j (nth i rows []) 0.

Ltac move_points :=
  cbv [moved pushed image scaled table coordinate entry identity origin Nat.eqb dot map seq nth].
(** A product or a quotient of positive numbers is positive. *)
Ltac by_signs :=
  solve [lra | nra | (apply Rdiv_lt_0_compat || apply Rmult_lt_0_compat || apply sqrt_lt_R0); by_signs].
