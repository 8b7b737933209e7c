(** The weights of the union bounds, and the dyadic levels that they are indexed by. *)

From Soi Require Export Basics.

Lemma ln_2_pos : 0 < ln 2.
Proof. pose ln_lt_2. lra. Qed.

Lemma level_range L : 1 <= L -> (1 <= level L)%nat /\ INR (level L) <= dyadic_level L
  /\ L < 2 ^ level L <= 2 * L.
Proof.
  intros HL. pose proof ln_2_pos.
  assert (1 <= dyadic_level L) by (apply le_div; [| rewrite Rmult_1_l; apply ln_le]; lra).
  destruct (floor_nat (dyadic_level L)) as [Hlow Hhigh]; [lra |]. fold (level L) in *.
  split; [apply INR_lt; simpl; lra |]. split; [easy |].
  assert (E : dyadic_level L * ln 2 = ln 2 + ln L).
  { unfold dyadic_level. rewrite ln_mult by lra. field. lra. }
  rewrite <- Rpower_pow by lra. unfold Rpower. split.
  - rewrite <- (exp_ln L) at 1 by lra. apply exp_increasing. nra.
  - rewrite <- (exp_ln (2 * L)), <- exp_le, ln_mult by lra. nra.
Qed.

Lemma halving_weights : weights (fun j => / 2 ^ j) 1.
Proof.
  split; [intros; positive |]. intros n. assert (0 < / 2 ^ n) by positive.
  enough (sum (fun j => / 2 ^ j) (seq 1 n) = 1 - / 2 ^ n) by lra. clear.
  induction n; [simpl; lra |]. rewrite sum_last, IHn. simpl. field. apply pow_nonzero. lra.
Qed.

Lemma margin_level k γ : 0 < γ <= k -> exists j, (1 <= j)%nat /\ k * / 2 ^ j < γ <= 2 * k * / 2 ^ j.
Proof.
  intros Hγ. destruct (level_range (k / γ)) as (? & _ & Hlow & Hhigh); [apply le_div; lra |].
  exists (level (k / γ)). set (t := 2 ^ _) in *. assert (0 < t) by (unfold t; positive).
  assert (E : k = k / γ * γ) by (field; lra). set (r := k / γ) in *.
  split; [easy |]. split; [apply Rnot_le_lt; intros G%le_div | apply le_div]; nra.
Qed.

(** * Σ 1/i² ≤ π²/6, by halving the angle in 1/sin² *)

Lemma sum_inverse_sines x : 0 < x < PI / 2 ->
  / sin x ^ 2 + / sin (PI / 2 - x) ^ 2 = 4 * / sin (2 * x) ^ 2.
Proof.
  intros Hx. assert (0 < sin x) by (apply sin_gt_0; lra).
  assert (0 < cos x) by (apply cos_gt_0; lra).
  rewrite sin_shift, sin_2a, <- (Rmult_1_r (4 * _)), <- (sin2_cos2 x). unfold Rsqr. field. lra.
Qed.

Lemma sum_from_both_ends n : forall f : R -> R, sum (fun i => f (INR i)) (seq 0 (n + n))
  = sum (fun i => f (INR i) + f (2 * INR n - 1 - INR i)) (seq 0 n).
Proof.
  induction n as [| n IH]; intros f; [easy |].
  replace (S n + S n)%nat with (S (S (n + n))) by lia. rewrite sum_last.
  change (seq 0 (S ?k)) with (O :: seq 1 k). change (sum ?g (O :: ?l)) with (g O + sum g l).
  rewrite !sum_shift, (sum_ext _ (fun i => f (INR i + 1))) by (intros; now rewrite S_INR).
  rewrite (IH (fun x => f (x + 1))), Rplus_assoc, (Rplus_comm (sum _ _)), <- Rplus_assoc. f_equal.
  - do 2 f_equal. rewrite plus_INR, !S_INR, plus_INR. simpl. ring.
  - apply sum_ext. intros i _. rewrite !S_INR. do 2 f_equal. ring.
Qed.

Definition angle (n i : R) := (2 * i + 1) * PI / (4 * n).

Lemma angle_range n i : In i (seq 0 n) -> 0 < INR n /\ 0 < angle (INR n) (INR i) < PI / 2.
Proof.
  intros [_ H%le_INR]%in_seq. rewrite S_INR, Nat.add_0_l in H. pose (pos_INR i). pose PI_RGT_0.
  unfold angle. assert (0 < INR n) by lra. repeat split; try positive.
  apply Rnot_le_lt. rewrite le_div by lra. nra.
Qed.

Lemma inverse_sines e : let n := (2 ^ e)%nat in
  sum (fun i => / sin (angle (INR n) (INR i)) ^ 2) (seq 0 n) = 2 * INR n ^ 2.
Proof.
  induction e as [| e IH]; cbv zeta in *.
  - pose PI_RGT_0. pose proof (sum_inverse_sines (PI / 4) ltac:(lra)) as H.
    replace (PI / 2 - PI / 4) with (PI / 4) in H by lra.
    replace (2 * (PI / 4)) with (PI / 2) in H by lra.
    rewrite sin_PI2, pow1, Rinv_1 in H. simpl in *.
    replace (angle 1 0) with (PI / 4); unfold angle; lra.
  - replace (2 ^ S e)%nat with (2 ^ e + 2 ^ e)%nat by (simpl; lia). set (n := (2 ^ e)%nat) in *.
    rewrite (sum_from_both_ends n (fun x => / sin (angle _ x) ^ 2)), plus_INR.
    replace (2 * (INR n + INR n) ^ 2) with (4 * (2 * INR n ^ 2)) by ring.
    rewrite <- IH, <- sum_scale. apply sum_ext. intros i [? ?]%angle_range.
    replace (angle (INR n) (INR i)) with (2 * angle (INR n + INR n) (INR i)) in *
      by (unfold angle; field; lra).
    rewrite <- sum_inverse_sines by lra. do 4 f_equal. unfold angle. field. lra.
Qed.

Lemma odd_squares n : sum (fun i => / (2 * INR i + 1) ^ 2) (seq 0 n) <= PI * PI / 8.
Proof.
  pose proof PI_RGT_0. pose proof (Nat.pow_gt_lin_r 2 n ltac:(lia)) as Hn.
  pose proof (inverse_sines n) as Hsum. cbv zeta in Hsum. set (k := (2 ^ n)%nat) in *.
  assert (0 < INR k) by (apply lt_0_INR; lia).
  eapply Rle_trans;
    [apply (sum_longer _ _ _ k); [intros i _; pose (pos_INR i); left; positive | lia] |].
  replace (PI * PI / 8) with ((PI / (4 * INR k)) ^ 2 * (2 * INR k ^ 2)) by (field; lra).
  rewrite <- Hsum, <- sum_scale. apply sum_le. intros i [_ Hi]%angle_range. pose (pos_INR i).
  replace (/ (2 * INR i + 1) ^ 2) with ((PI / (4 * INR k)) ^ 2 * / angle (INR k) (INR i) ^ 2)
    by (unfold angle; field; lra).
  assert (0 < sin (angle (INR k) (INR i))) by (apply sin_gt_0; lra).
  apply Rmult_le_compat_l; [apply pow2_ge_0 |]. apply Rinv_le_contravar; [positive |].
  apply pow_incr. split; left; [easy | now apply sin_lt_x].
Qed.

Lemma squares n : sum (fun i => / INR i ^ 2) (seq 1 n) <= PI * PI / 6.
Proof.
  set (f i := / INR i ^ 2).
  assert (sum f (seq 1 (n + n))
          = sum (fun i => / (2 * INR i + 1) ^ 2) (seq 0 n) + sum f (seq 1 n) / 4).
  { induction n as [| n IH]; [simpl; lra |].
    replace (S n + S n)%nat with (S (S (n + n))) by lia. rewrite !sum_last, IH. unfold f.
    rewrite !plus_INR, !S_INR, plus_INR. pose (pos_INR n). simpl INR. field. lra. }
  assert (sum f (seq 1 n) <= sum f (seq 1 (n + n))).
  { apply sum_longer; [| lia]. intros i ?%lt_0_INR. left. unfold f. positive. }
  pose (odd_squares n). lra.
Qed.

Theorem default_weights_holds : default_weights.
Proof.
  intros δ Hδ. pose proof PI_RGT_0. unfold square_weight. split; [intros i ?%lt_0_INR; positive |].
  intros n. rewrite (sum_ext _ (fun i => 6 * δ / (PI * PI) * / INR i ^ 2)), sum_scale.
  - eapply Rle_trans; [apply Rmult_le_compat_l, squares; left; positive | right; field; lra].
  - intros i [?%lt_0_INR _]%in_seq. field. lra.
Qed.

Theorem compression_weights_holds : compression_weights.
Proof.
  destruct (default_weights_holds 1 Rlt_0_1) as [Hw Hsum].
  assert (E : forall k, compression_weight (INR (S k)) = 1 * square_weight (INR k)).
  { intros k. unfold compression_weight. rewrite S_INR, Rmult_1_l. f_equal. ring. }
  split; [intros [| [| k]] | intros [| [| n]]]; try (simpl; lra).
  - rewrite E. left. apply Hw. lia.
  - change (0 + (0 + sum (fun k => if k <? 2 then 0 else compression_weight (INR k))
      (seq 2 n)) <= 1).
    rewrite !Rplus_0_l, sum_shift. eapply Rle_trans; [apply sum_le | apply (Hsum n)].
    intros [| k] ?%in_seq; [lia |]. rewrite E. apply Rle_refl.
Qed.

Lemma default_setting (X : space) P m δ : expectation P -> (1 <= m)%nat -> 0 < δ < 1 ->
  @setting X P m δ (fun k => 1 * square_weight (INR k)) (fun i => δ * square_weight (INR i)).
Proof. intros. do 3 (split; [easy |]). split; apply default_weights_holds; lra. Qed.
