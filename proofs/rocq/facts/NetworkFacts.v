(* The definitions of theory/networks.py and theory/identification.py. All but the first are
   explicit, and say word for word what Networks.v does. *)
From Ands Require Import Networks.
From Ands Require Fact.

Theorem network_flow : Fact.network_flow.
Proof. intros setting r W p. apply flow_solves. Qed.

Theorem network_field : Fact.network_field.
Proof. intros setting r; intros; reflexivity. Qed.

Theorem weighted_distance : Fact.weighted_distance.
Proof. intros setting r; intros; reflexivity. Qed.

Theorem picard_bound : Fact.picard_bound.
Proof. intros setting r; intros; reflexivity. Qed.

Theorem state_trajectory : Fact.state_trajectory.
Proof. intros setting r; intros; reflexivity. Qed.

Theorem visible_flow : Fact.visible_flow.
Proof. intros setting r; intros; reflexivity. Qed.

Theorem visible_field : Fact.visible_field.
Proof. intros setting r; intros; reflexivity. Qed.

Theorem affine_map : Fact.affine_map.
Proof. intros setting r; intros; reflexivity. Qed.

Theorem membership : Fact.membership.
Proof. intros setting r; intros; reflexivity. Qed.

Theorem lifting : Fact.lifting.
Proof. intros setting r; intros; reflexivity. Qed.

Theorem without_leak : Fact.without_leak.
Proof. intros setting r; intros; reflexivity. Qed.

Theorem tracking : Fact.tracking.
Proof. intros setting r; intros; reflexivity. Qed.

Theorem distance_from_graph : Fact.distance_from_graph.
Proof. intros setting r; intros; reflexivity. Qed.

Theorem fitting : Fact.fitting.
Proof. intros setting r; intros; reflexivity. Qed.

Theorem feature_vectors : Fact.feature_vectors.
Proof. intros setting r; intros; reflexivity. Qed.

Theorem visible_fitting : Fact.visible_fitting.
Proof. intros setting r; intros; reflexivity. Qed.

Theorem visible_feature_vectors : Fact.visible_feature_vectors.
Proof. intros setting r; intros; reflexivity. Qed.
