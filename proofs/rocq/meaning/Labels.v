(* Labels 1 to d: their permutations, and a list of all pairs of a permutation and a subset. *)
From Ands Require Export Matrices.
Local Open Scope Z_scope.

Definition IntegerFunction := Z -> Z.
Definition at_IntegerFunction (sigma : IntegerFunction) k := sigma k.

Definition power (d k : Z) := d ^ Z.max 0 k.
Definition factorial (d : Z) := Z.of_nat (fact (Z.to_nat d)).

Definition into (sigma : IntegerFunction) d d' := forall k, upto k d -> upto (sigma k) d'.
Definition one_to_one (sigma : IntegerFunction) d :=
  forall k l, upto k d /\ upto l d -> sigma k = sigma l -> k = l.
Definition permutation sigma d := into sigma d d /\ one_to_one sigma d.

(* The last label up to d that sigma takes to l. *)
Fixpoint preimage (sigma : IntegerFunction) (d : nat) (l : Z) : Z :=
  match d with
  | O => 0
  | S d' => when (sigma (Z.of_nat d) = l) (Z.of_nat d) (preimage sigma d' l)
  end.
Definition inverse sigma d : IntegerFunction := preimage sigma (Z.to_nat d).

(* The k-th label other than l, and back. *)
Definition skip l k := when (k < l) k (k + 1).
Definition unskip l k := when (k < l) k (k - 1).

(* A code is a number with mixed digits. The last, in base 2, says whether d is in the subset. The
   one before, in base d, says where d goes. The rest is the code of a pair for d - 1. *)
Fixpoint coded_permutation (d : nat) (code k : Z) : Z :=
  match d with
  | O => k
  | S d' =>
      let l := (code / 2) mod Z.of_nat d + 1 in
      when (k = Z.of_nat d) l (skip l (coded_permutation d' (code / 2 / Z.of_nat d) k))
  end.
Fixpoint coded_subset (d : nat) (code k : Z) : Z :=
  match d with
  | O => 0
  | S d' => when (k = Z.of_nat d) (code mod 2) (coded_subset d' (code / 2 / Z.of_nat d) k)
  end.
Definition nth_permutation d j : IntegerFunction := coded_permutation (Z.to_nat d) (j - 1).
Definition nth_subset d j : IntegerFunction := coded_subset (Z.to_nat d) (j - 1).

(* f 1 + ... + f d *)
Definition sum_upto (d : Z) (f : Z -> R) : R := sum (Z.to_nat d) (fun k => f (Z.of_nat k + 1)).

Global Hint Extern 1 (inhabited IntegerFunction) => exact (inhabits (fun k => k)) : inhabited.
