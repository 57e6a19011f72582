(* Representations, their symmetries and the operations that reduce them (chapters 4 and 5). *)
From Ands Require Export Lists.

Section Representations.
Context {setting : Setting}.

Definition on_coordinates (S : Sum) :=
  size S = Z.of_nat n /\ forall j, upto j (Z.of_nat n) -> argument S j = unit j.

Record Representation := {
  bias : Mat n 1;
  visible : Sum;
  hidden : Sum;
  visible_on_coordinates : on_coordinates visible;
}.

Lemma columns_on_coordinates D : on_coordinates (columns D).
Proof. split; intros; now items. Qed.

Lemma add_on_coordinates {S} j v : on_coordinates S -> on_coordinates (add S j v).
Proof. intros [Size H]; split; intros; items; auto. Qed.

Notation units mu := (size (hidden mu)).
Notation w mu := (weight (hidden mu)).
Notation a mu := (argument (hidden mu)).

Definition weights {r} (W : Mat (n + r) (1 + (n + r))) (A : Mat r (1 + n)) := {|
  bias := block 0 0 n 1 W;
  hidden := paired_columns (block 0 (1 + n) n r W) A;
  visible_on_coordinates := columns_on_coordinates (block 0 1 n n W);
|}.
Definition numbered d := {|
  bias := mzero n 1;
  hidden := tabulate d (fun k => mk n 1 (fun _ _ => IZR k)) (fun _ => mzero _ _);
  visible_on_coordinates := columns_on_coordinates (mzero n n);
|}.
Definition changed mu b S :=
  {| bias := b; hidden := S; visible_on_coordinates := visible_on_coordinates mu |}.

Definition terms mu := join (visible mu) (hidden mu).
Definition unit_field mu x :=
  madd (madd (madd (mdiv (mneg x) tau) (total (visible mu) x)) (total (hidden mu) x)) (bias mu).

(* A system is identified with its field. *)
Definition System := Mat n 1 -> Mat n 1.
Definition ands mu : System := unit_field mu.

Definition irreducible mu :=
  (forall k, upto k (units mu) -> w mu k <> mzero n 1) /\
  (forall k, upto k (units mu) -> slope (a mu k) <> mzero 1 n) /\
  (forall k j, upto k (units mu) /\ upto j (Z.of_nat n) -> ~ alike (a mu k) (unit j)) /\
  forall k l, upto k (units mu) /\ upto l (units mu) -> k <> l -> ~ alike (a mu k) (a mu l).
Definition minimal mu := forall nu, ands nu = ands mu -> (units mu <= units nu)%Z.
Definition is_positive mu :=
  irreducible mu /\ forall k, upto k (units mu) -> before (mzero n 1) (w mu k).
Definition canonical mu := is_positive mu /\
  forall k l, upto k (units mu) /\ upto l (units mu) -> (k < l)%Z -> before (a mu k) (a mu l).

Definition Transformation := Representation -> Representation.
Definition at_Transformation (gamma : Transformation) mu := gamma mu.
Definition identity : Transformation := fun mu => mu.
Definition compose (gamma gamma' : Transformation) : Transformation := fun mu => gamma (gamma' mu).
Definition negating (chosen : Z -> Prop) : Transformation := fun mu =>
  changed mu (bias mu) (tabulate (units mu)
    (fun k => when (chosen k) (mneg (w mu k)) (w mu k))
    (fun k => when (chosen k) (mneg (a mu k)) (a mu k))).
Definition theta l := negating (fun k => k = l).
Definition flips (lam : IntegerFunction) := negating (fun k => lam k = 1%Z).
Definition relabel sigma : Transformation := fun mu =>
  changed mu (bias mu) (tabulate (units mu)
    (fun k => w mu (inverse sigma (units mu) k)) (fun k => a mu (inverse sigma (units mu) k))).

(* A product of fewer than [bound] generators. *)
Fixpoint short_product d (bound : nat) gamma : Prop :=
  match bound with
  | O => False
  | S less => gamma = identity \/ exists gamma', short_product d less gamma' /\
      ((exists l, upto l d /\ gamma = compose (theta l) gamma') \/
       exists sigma, permutation sigma d /\ gamma = compose (relabel sigma) gamma')
  end.
Definition generated gamma d most := short_product d (Z.to_nat (most + 1)) gamma.
Definition symmetry gamma d := exists most, generated gamma d most.
Definition related mu nu := exists gamma, symmetry gamma (units mu) /\ gamma mu = nu.

Definition op1 mu l := changed mu (bias mu) (drop (hidden mu) l).
Definition op2 mu l := changed mu
  (madd (bias mu) (mscale (tanh (number (block 0 0 1 1 (a mu l)))) (w mu l))) (drop (hidden mu) l).
Definition op3 mu l j rho := {|
  bias := bias mu;
  hidden := drop (hidden mu) l;
  visible_on_coordinates := add_on_coordinates j (mscale rho (w mu l)) (visible_on_coordinates mu);
|}.
Definition op4 mu l k rho := changed mu (bias mu) (add (drop (hidden mu) l) k (mscale rho (w mu l))).

End Representations.

Global Hint Extern 1 (inhabited Representation) => exact (inhabits (numbered 0)) : inhabited.
Global Hint Extern 1 (inhabited System) => exact (inhabits (ands (numbered 0))) : inhabited.
Global Hint Extern 1 (inhabited Transformation) => exact (inhabits identity) : inhabited.
