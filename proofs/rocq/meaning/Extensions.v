(* Beyond the thesis' vocabulary: nearness of weights, any linear part, logistic units, and changes
   of coordinates. *)
From Ands Require Export Representations.

Definition logistic t := 1 / (1 + exp (- t)).

Definition near {m k} (A B : Mat m k) epsilon :=
  forall i j, (i < m)%nat -> (j < k)%nat -> - epsilon < A i j - B i j < epsilon.
Definition clear_of {m k} (f f' : Mat m k) epsilon :=
  forall h h', near f h epsilon /\ near f' h' epsilon -> ~ alike h h'.

Section Extensions.
Context {setting : Setting}.

Definition near_representation mu nu epsilon :=
  size (hidden nu) = size (hidden mu) /\ near (bias mu) (bias nu) epsilon /\
  (forall j, upto j (Z.of_nat n) -> near (weight (visible mu) j) (weight (visible nu) j) epsilon) /\
  forall k, upto k (size (hidden mu)) ->
    near (weight (hidden mu) k) (weight (hidden nu) k) epsilon /\
    near (argument (hidden mu) k) (argument (hidden nu) k) epsilon.

(* v 1 + ... + v d *)
Definition column_sum d (v : Z -> Mat n 1) := mk n 1 (fun i _ => sum_upto d (fun k => v k i O)).
Definition weight_total S d := column_sum d (weight S).
Definition logistic_total S d x :=
  column_sum d (fun k => mscale (logistic (value (argument S k) x)) (weight S k)).

Definition X_tanh (D : Mat n n) mu x :=
  madd (madd (madd (mmul D x) (total (visible mu) x)) (total (hidden mu) x)) (bias mu).
Definition X_logistic (D : Mat n n) mu x := madd (madd
  (madd (mmul D x) (logistic_total (visible mu) (Z.of_nat n) x))
  (logistic_total (hidden mu) (size (hidden mu)) x)) (bias mu).

Definition stretched (f : Mat 1 (1 + n)) rho c :=
  beside (1 + n) (cell (rho * number (block 0 0 1 1 f))) (mscale c (slope f)).
Definition rescaled S U rho c := forall k, upto k (size U) ->
  weight U k = mscale rho (weight S k) /\ argument U k = stretched (argument S k) rho c.
Definition twin mu nu := size (hidden nu) = size (hidden mu) /\
  rescaled (visible mu) (visible nu) (1 / 2) 1 /\ rescaled (hidden mu) (hidden nu) (1 / 2) 1 /\
  bias nu = madd (bias mu) (mdiv
    (madd (weight_total (visible mu) (Z.of_nat n)) (weight_total (hidden mu) (size (hidden mu)))) 2).

Definition undoes (M' M : Mat n n) :=
  forall x : Mat n 1, mmul M' (mmul M x) = x /\ mmul M (mmul M' x) = x.
Definition iterated (D : Mat n n) d (x : Mat n 1) := Nat.iter (Z.to_nat d) (mmul D) x.
Definition composed f (M : Mat n n) v := beside (1 + n) (cell (value f v)) (mmul (slope f) M).
Definition pruned S := separated S /\ forall k, upto k (size S) -> weight S k <> mzero n 1.
Definition matches (sigma lam : IntegerFunction) S U M v s :=
  size U = size S /\ permutation sigma (size S) /\ forall k, upto k (size S) ->
    (lam k = 1 \/ lam k = - (1))%Z /\
    composed (argument U (sigma k)) M v = mscale (IZR (lam k)) (argument S k) /\
    weight U (sigma k) = mscale (IZR (lam k)) (mscale s (mmul M (weight S k))).

End Extensions.
