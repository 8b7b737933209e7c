(** The facts behind the kernel's rule of subdivision. *)

From Coq Require Import Reals Lra.
Open Scope R_scope.

(** The two halves of a cut at m cover the positive numbers. *)
Lemma halves_cover (P : R -> Prop) m : 0 < m ->
  (forall s, 0 <= s -> P (m * (1 + s))) -> (forall s, 0 <= s -> P (m / (1 + s))) ->
  forall x, 0 < x -> P x.
Proof.
  intros positive above below x inside. destruct (Rle_lt_dec m x).
  - replace x with (m * (1 + (x - m) * / m)) by (field; lra).
    apply above, Rmult_le_pos; [lra | now left; apply Rinv_0_lt_compat].
  - replace x with (m / (1 + (m - x) * / x)) by (field; lra).
    apply below, Rmult_le_pos; [lra | now left; apply Rinv_0_lt_compat].
Qed.

(** So do the k-th powers of the positive numbers. *)
Lemma powers_cover (P : R -> Prop) k : (0 < k)%nat ->
  (forall t, 0 < t -> P (t ^ k)) -> forall x, 0 < x -> P x.
Proof.
  intros whole powers x inside. apply lt_0_INR in whole.
  replace x with (Rpower x (/ INR k) ^ k); [apply powers, exp_pos |].
  rewrite <- Rpower_pow, Rpower_mult, Rinv_l, Rpower_1 by (lra || apply exp_pos). reflexivity.
Qed.

(** A sign on the open half-line holds at its end. The greatest of some polynomials is such an f. *)
Lemma sign_at_the_end f : continuity_pt f 0 -> (forall x, 0 < x -> 0 <= f x) -> 0 <= f 0.
Proof.
  intros continuous inside. apply Rnot_lt_le. intros negative.
  destruct (continuous (- f 0)) as [d [positive near]]; [lra |].
  assert (close : Rabs (f (d / 2) - f 0) < - f 0).
  { apply near. repeat split; [lra |]. simpl. unfold R_dist. rewrite Rabs_right; lra. }
  apply Rabs_def2 in close. specialize (inside (d / 2)). lra.
Qed.
