(** Evaluates the discriminant at rational points of the plane, to compare it with the oracle. *)

From Coq Require Import QArith Qreals.
From Soi Require Export Basics.
Open Scope R_scope.

(** The Manhattan distance, cut off at 1. *)
Definition plane : space.
Proof.
  refine {| point := R * R; d a b := Rmin 1 (Rabs (fst a - fst b) + Rabs (snd a - snd b)) |}.
  - intros [a a'] [b b']. simpl. split; [intros; f_equal | intros [= -> ->]]; split_cases; lra.
  - intros. now rewrite (Rabs_minus_sym (fst x)), (Rabs_minus_sym (snd x)).
  - assert (H : forall a b c, 0 <= Rabs (a - b) /\ 0 <= Rabs (b - c)
      /\ Rabs (a - c) <= Rabs (a - b) + Rabs (b - c)) by (intros; split_cases; lra).
    intros x y z. pose (H (fst x) (fst y) (fst z)). pose (H (snd x) (snd y) (snd z)).
    unfold Rmin. repeat destruct Rle_dec; lra.
  - intros. apply Rmin_l.
Defined.

Lemma Q2R_whole n : IZR n = Q2R (inject_Z n).
Proof. unfold Q2R. simpl. field. Qed.

Lemma Q2R_quotient p q : Q2R p / Q2R q = Q2R (p / q).
Proof.
  destruct (Qeq_dec q 0) as [H | H]; [| now rewrite Q2R_div].
  unfold Qdiv, Rdiv. rewrite Q2R_mult, (Qeq_eqR _ _ H), (Qeq_eqR (/ q) 0) by now rewrite H.
  now rewrite RMicromega.Q2R_0, Rinv_0.
Qed.

Definition qmin p q := if Qlt_le_dec q p then q else p.
Definition qmax p q := if Qlt_le_dec q p then p else q.
Definition qabs p := qmax p (- p).

Lemma Q2R_min p q : Rmin (Q2R p) (Q2R q) = Q2R (qmin p q).
Proof. unfold qmin. destruct Qlt_le_dec as [?%Qlt_Rlt | ?%Qle_Rle]; split_cases; lra. Qed.

Lemma Q2R_max p q : Rmax (Q2R p) (Q2R q) = Q2R (qmax p q).
Proof. unfold qmax. destruct Qlt_le_dec as [?%Qlt_Rlt | ?%Qle_Rle]; split_cases; lra. Qed.

Lemma Q2R_abs p : Rabs (Q2R p) = Q2R (qabs p).
Proof. unfold qabs. rewrite <- Q2R_max, Q2R_opp. split_cases; lra. Qed.

(** A proof that x = Q2R q, where q is the same expression over Q. *)
Ltac in_rationals x :=
  let both a b f law :=
    let Ha := in_rationals a in let Hb := in_rationals b in
    constr:(eq_trans (f_equal2 f Ha Hb) (law _ _)) in
  lazymatch x with
  | IZR ?n => constr:(Q2R_whole n)
  | ?a + ?b => both a b Rplus (fun p q => eq_sym (Q2R_plus p q))
  | ?a - ?b => both a b Rminus (fun p q => eq_sym (Q2R_minus p q))
  | ?a / ?b => both a b Rdiv Q2R_quotient
  | Rmin ?a ?b => both a b Rmin Q2R_min
  | Rmax ?a ?b => both a b Rmax Q2R_max
  | Rabs ?a => let H := in_rationals a in constr:(eq_trans (f_equal Rabs H) (Q2R_abs _))
  end.

(** Proves an equation about the classifier, given the lists of its prototypes. *)
Ltac evaluate :=
  intros Π Hpositives Hnegatives;
    unfold discriminant, lipschitz_bound; rewrite Hpositives, Hnegatives;
  cbv [sum radius influence fold_right d plane fst snd];
  lazymatch goal with |- ?x = ?y =>
    let Hx := in_rationals x in let Hy := in_rationals y in
    refine (eq_trans Hx (eq_trans (Qeq_eqR _ _ _) (eq_sym Hy))); vm_compute; reflexivity
  end.
