(* The definitions of chapters 4 and 5 are true of the meanings of their symbols. *)
From Ands Require Import Representations Counting.
From Ands Require Fact.

Theorem visible_units : Fact.visible_units.
Proof. intros setting r. apply visible_on_coordinates. Qed.

Theorem equal_representations : Fact.equal_representations.
Proof.
  intros setting r [b V S P] [b' V' S' P']; cbn [bias visible hidden]. intros (<- & <- & ? & ?).
  rewrite (list_eq S S') by easy. f_equal. apply proof_irrelevance.
Qed.

Theorem same_ands : Fact.same_ands.
Proof. intros setting r mu nu. split; [apply equal_f | apply functional_extensionality]. Qed.

Theorem sign_change : Fact.sign_change.
Proof. intros setting r l mu. cbn -[size]. split; [|split; [|split]]; intros; now items. Qed.

Theorem sign_changes : Fact.sign_changes.
Proof. intros setting r lam mu. cbn -[size]. split; [|split; [|split]]; intros; now items. Qed.

Theorem relabelling : Fact.relabelling.
Proof.
  intros setting r sigma mu. unfold at_Transformation, at_IntegerFunction.
  cbn [relabel changed bias visible hidden]. do 2 (split; [easy|]). split; [now items|].
  intros P k Hk. pose proof (proj1 P k Hk). items. now rewrite inverse_left.
Qed.

Theorem products : Fact.products.
Proof.
  intros setting r gamma d most. unfold generated. rewrite Z.sub_add.
  destruct (Z_le_gt_dec 0 most).
  - replace (Z.to_nat (most + 1)) with (S (Z.to_nat most)) by lia.
    split; [split; [lia | assumption] | now intros []].
  - replace (Z.to_nat (most + 1)) with O by lia. split; [easy | lia].
Qed.

Theorem numbered_units : Fact.numbered_units.
Proof.
  intros setting r d Hd. cbn [numbered hidden]. split; [now items|].
  intros k alpha Hk. rewrite column_entry. items. pose proof (inside alpha). now entries.
Qed.

(* The rest hold by unfolding. *)

Theorem weights_of_a_pair : Fact.weights_of_a_pair.
Proof. intros setting r; repeat split. Qed.

Theorem all_terms : Fact.all_terms.
Proof. intros setting r; repeat split. Qed.

Theorem vector_field : Fact.vector_field.
Proof. intros setting r; repeat split. Qed.

Theorem identity_map : Fact.identity_map.
Proof. intros setting r; repeat split. Qed.

Theorem composition : Fact.composition.
Proof. intros setting r; repeat split. Qed.

Theorem first_operation : Fact.first_operation.
Proof. intros setting r; repeat split. Qed.

Theorem second_operation : Fact.second_operation.
Proof. intros setting r; repeat split. Qed.

Theorem third_operation : Fact.third_operation.
Proof. intros setting r; repeat split. Qed.

Theorem fourth_operation : Fact.fourth_operation.
Proof. intros setting r; repeat split. Qed.

Theorem irreducibility : Fact.irreducibility.
Proof. intros setting r; reflexivity. Qed.

Theorem minimality : Fact.minimality.
Proof. intros setting r; reflexivity. Qed.

Theorem group : Fact.group.
Proof. intros setting r; reflexivity. Qed.

Theorem relatedness : Fact.relatedness.
Proof. intros setting r; reflexivity. Qed.

Theorem positivity : Fact.positivity.
Proof. intros setting r; reflexivity. Qed.

Theorem canonical_set : Fact.canonical_set.
Proof. intros setting r; reflexivity. Qed.
