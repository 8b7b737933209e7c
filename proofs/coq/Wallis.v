(** Wallis' inequalities for the central binomial coefficient. The integrals of the powers of the
    sine fall, and each is a multiple or a reciprocal of that coefficient. *)

From Soi Require Export Analysis.
From Coquelicot Require Import Coquelicot.

Definition sine_area k : R := RInt (fun x => sin x ^ k) 0 (PI / 2).
Definition central k := INR (fact (2 * k)) / (INR (fact k) * INR (fact k)) / 4 ^ k.

Lemma sine_area_is k : is_RInt (fun x => sin x ^ k) 0 (PI / 2) (sine_area k).
Proof.
  apply (@RInt_correct R_CompleteNormedModule), (@ex_RInt_continuous R_CompleteNormedModule).
  intros. apply (@ex_derive_continuous R_AbsRing R_NormedModule). now auto_derive.
Qed.

(** By parts. At k = 0 the area on the right has the weight 0. *)
Lemma sine_area_step k : INR (S k) * sine_area (S k) - INR k * sine_area (pred k) = 0 ^ k.
Proof.
  set (f x := INR (S k) * sin x ^ S k - INR k * sin x ^ pred k).
  transitivity (RInt f 0 (PI / 2)); [symmetry |]; apply is_RInt_unique.
  - exact (is_RInt_minus _ _ _ _ _ _ (is_RInt_scal _ _ _ (INR (S k)) _ (sine_area_is (S k)))
      (is_RInt_scal _ _ _ (INR k) _ (sine_area_is (pred k)))).
  - replace (0 ^ k) with (- cos (PI / 2) * sin (PI / 2) ^ k - - cos 0 * sin 0 ^ k)
      by (rewrite cos_PI2, cos_0, sin_0; ring).
    apply (is_RInt_derive (fun x => - cos x * sin x ^ k)); intros x _; unfold f.
    + rewrite S_INR. auto_derive; [easy |]. pose proof (cos2 x) as square. unfold Rsqr in square.
      destruct k; [simpl; ring |]. cbn [pred pow]. ring [square].
    + apply (@ex_derive_continuous R_AbsRing R_NormedModule). now auto_derive.
Qed.

Lemma sine_area_falls k : sine_area (S k) <= sine_area k.
Proof.
  pose proof PI_RGT_0. refine (is_RInt_le _ _ _ _ _ _ _ (sine_area_is _) (sine_area_is _) _); [lra |].
  intros x ?. pose proof (SIN_bound x). assert (0 <= sin x ^ k) by (apply pow_le, sin_ge_0; lra).
  simpl. nra.
Qed.

Lemma central_step k : central (S k) = central k * (2 * INR k + 1) / (2 * INR k + 2).
Proof.
  unfold central. replace (2 * S k)%nat with (S (S (2 * k))) by lia.
  rewrite !fact_simpl, !mult_INR, !S_INR, mult_INR. simpl. pose proof (pos_INR k).
  field. repeat split; try lra; [apply INR_fact_neq_0 | apply pow_nonzero; lra].
Qed.

Lemma sine_areas k : 0 < central k /\ sine_area (2 * k) = central k * PI / 2
  /\ sine_area (S (2 * k)) = / ((2 * INR k + 1) * central k).
Proof.
  induction k as [| k (positive & even & odd)].
  - replace (central 0) with 1 by (unfold central; simpl; field).
    generalize (sine_area_step 0). simpl. rewrite Rmult_0_r, Rplus_0_l, Rmult_1_r, Rinv_1.
    repeat split; try lra. unfold sine_area. simpl. rewrite RInt_const.
    compute -[PI Rplus Rmult Rinv Ropp IZR]. lra.
  - pose proof (pos_INR k). replace (2 * S k)%nat with (S (S (2 * k))) by lia.
    generalize (sine_area_step (S (2 * k))) (sine_area_step (S (S (2 * k)))). cbn [pred pow].
    rewrite central_step, !S_INR, mult_INR, even, odd, !Rmult_0_l. change (INR 2) with (1 + 1).
    intros E%Rminus_diag_uniq O%Rminus_diag_uniq. split; [apply Rdiv_lt_0_compat; nra |].
    split; (eapply Rmult_eq_reg_l; [etransitivity; [eassumption | field] |]); lra.
Qed.

Lemma central_bounds k : PI * INR k * central k ^ 2 <= 1 <= PI * (INR k + 1 / 2) * central k ^ 2.
Proof.
  destruct (sine_areas k) as (positive & even & odd), (sine_areas (S k)) as (_ & next & _).
  generalize (sine_area_falls (2 * k)) (sine_area_falls (S (2 * k))).
  replace (S (S (2 * k))) with (2 * S k)%nat by lia. rewrite next, even, odd, central_step.
  pose proof (pos_INR k). pose proof PI_RGT_0. set (c := central k) in *. set (n := INR k) in *.
  assert (scale : 0 < (2 * n + 1) * c) by nra.
  intros upper%(Rmult_le_compat_l _ _ _ (Rlt_le _ _ scale))
    lower%(Rmult_le_compat_l _ _ _ (Rlt_le _ _ scale)).
  rewrite Rinv_r in upper, lower by lra. split; [| lra]. refine (Rle_trans _ _ _ _ lower).
  apply Rminus_le_0. replace (_ - _) with (PI * c ^ 2 / (4 * n + 4)) by (field; lra).
  apply Rlt_le, Rdiv_lt_0_compat; [apply Rmult_lt_0_compat |]; nra.
Qed.

Lemma wallis n : whole n -> 0 <= n ->
  PI * n * choose (2 * n) n ^ 2 <= power 16 n /\ power 16 n <= PI * (n + 1 / 2) * choose (2 * n) n ^ 2.
Proof.
  intros. destruct (whole_natural n) as [k ->]; auto. assert (0 < 4 ^ k) by (apply pow_lt; lra).
  replace (choose (2 * INR k) (INR k)) with (central k * 4 ^ k).
  - rewrite power_INR. replace 16 with (4 * 4) by ring. rewrite !Rpow_mult_distr.
    assert (square : 0 <= 4 ^ k * 4 ^ k) by nra. destruct (central_bounds k) as [lower upper].
    apply (Rmult_le_compat_l _ _ _ square) in lower, upper. lra.
  - unfold choose, central, if_else. replace (2 * INR k - INR k) with (INR k) by ring.
    rewrite <- !factorial_INR, mult_INR. change (INR 2) with (1 + 1). replace (1 + 1) with 2 by ring.
    rewrite (factorial_INR k). pose proof (INR_fact_neq_0 k). pose proof (pos_INR k).
    split_indicators; try lra. field. lra.
Qed.
