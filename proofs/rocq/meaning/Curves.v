(* Smooth curves, maps and fields, their solutions, and compact sets (section 2.2).

   [smooth] is defined in Setting.v, [smooth_function] in Partials.v, and [norm] in Euclid.v. *)
From Ands Require Export Partials.

Record ScalarCurve := { at_ScalarCurve :> R -> R; scalar_smooth : smooth at_ScalarCurve }.
Definition scalar_velocity (chi : ScalarCurve) (t : R) : R := derivative chi t.

Definition smooth_path {m} (u : R -> Mat m 1) : Prop :=
  forall i, (i < m)%nat -> smooth (fun t => (u t).[i]).
Record Curve m := { at_Curve :> R -> Mat m 1; curve_smooth : smooth_path at_Curve }.
Arguments at_Curve {m}.
Definition velocity {m} (u : Curve m) (t : R) : Mat m 1 :=
  column_of m (fun i => derivative (fun s => (u s).[i]) t).

Definition smooth_map {m k} (h : Mat m 1 -> Mat k 1) : Prop :=
  forall i j, smooth_function (fun x => h x i j).
Record Field m := { at_Field :> Mat m 1 -> Mat m 1; field_smooth : smooth_map at_Field }.
Arguments at_Field {m}.

Definition solves {m} (u : Curve m) (Z : Field m) : Prop := forall t, velocity u t = Z (u t).
Definition solves_until {m} (u : Curve m) (Z : Field m) (s : R) : Prop :=
  forall t, amid 0 s t -> velocity u t = Z (u t).
Definition complete {m} (Z : Field m) : Prop := forall p, exists u, solves u Z /\ u 0 = p.

Definition Subset m := Mat m 1 -> Prop.
Definition element {m} (x : Mat m 1) (K : Subset m) : Prop := K x.

(* Closed and bounded, which in R^m is the same as compact. *)
Definition compact {m} (K : Subset m) : Prop :=
  (forall x, (forall eps, 0 < eps -> exists y, K y /\ distance x y < eps) -> K x) /\
  exists B, forall x, K x -> norm x <= B.

Definition lipschitz {m} (Y : Field m) (K : Subset m) (L : R) : Prop :=
  forall x y, K x -> K y -> distance (Y x) (Y y) <= L * distance x y.

Section Visible.
Context {setting : Setting}.

Record SmoothMap r := { at_SmoothMap :> Mat n 1 -> Mat r 1; map_smooth : smooth_map at_SmoothMap }.

(* A curve for each point, smooth in the column y of the time and the point. *)
Record Family := {
  at_Family :> Mat n 1 -> Curve n;
  family_smooth : forall i, (i < n)%nat ->
    smooth_function (fun y : Mat (1 + n) 1 => (at_Family (block 1 0 n 1 y) y.[O]).[i]);
}.

Definition dynamical (psi : Family) : Prop :=
  (forall x, psi x 0 = x) /\ forall x s t, psi (psi x t) s = psi x (s + t).
Definition field_of (Y : Field n) (psi : Family) : Prop := forall x, velocity (psi x) 0 = Y x.

End Visible.
Arguments at_SmoothMap {setting r}.

Program Definition monomial (k : Z) : ScalarCurve :=
  {| at_ScalarCurve t := t ^ Z.to_nat k / INR (fact (Z.to_nat k)) |}.
Next Obligation. smoothness. Qed.
