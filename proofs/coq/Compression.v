(** The exact binomial tail, and its union over the choices of k points from a sample. *)

From Soi Require Export Probability.

Lemma subsets_none n : subsets n 0 = 1.
Proof. unfold subsets, C. simpl. rewrite Nat.sub_0_r. field. apply INR_fact_neq_0. Qed.

Lemma subsets_beyond n k : (n < k)%nat -> subsets n k = 0.
Proof. intros H%Nat.leb_gt. unfold subsets. now rewrite H. Qed.

Lemma subsets_positive n k : (k <= n)%nat -> 0 < subsets n k.
Proof.
  intros H%Nat.leb_le. unfold subsets, C. rewrite H.
  auto using Rdiv_lt_0_compat, Rmult_lt_0_compat, INR_fact_lt_0.
Qed.

Lemma subsets_step n k : subsets (S n) (S k) = subsets n k + subsets n (S k).
Proof.
  unfold subsets. destruct (Nat.leb_spec (S k) (S n)), (Nat.leb_spec k n), (Nat.leb_spec (S k) n);
    try lia; [now rewrite pascal | | lra].
  replace k with n by lia. unfold C. rewrite !Nat.sub_diag. simpl (INR (fact 0)). field.
  split; apply INR_fact_neq_0.
Qed.

(** P(Binomial(n, p) < e). *)
Definition fewer (n e : nat) (p : R) :=
  sum (fun j => subsets n j * p ^ j * (1 - p) ^ (n - j)) (seq 0 e).

Lemma fewer_start e p : fewer 0 (S e) p = 1.
Proof.
  unfold fewer. induction e as [| e IH]; [simpl; rewrite subsets_none; ring |].
  rewrite sum_last, IH, subsets_beyond by lia. ring.
Qed.

Lemma fewer_step n e p : fewer (S n) (S e) p = p * fewer n e p + (1 - p) * fewer n (S e) p.
Proof.
  unfold fewer. induction e as [| e IH]; [simpl; rewrite !subsets_none, Nat.sub_0_r; ring |].
  rewrite sum_last, IH, !sum_last. simpl. rewrite subsets_step.
  destruct (le_lt_dec n e); [rewrite (subsets_beyond n (S e)) by lia; ring |].
  replace (n - e)%nat with (S (n - S e)) by lia. simpl. ring.
Qed.

Lemma fewer_grows n e p : 0 <= p <= 1 -> fewer n e p <= fewer n (S e) p.
Proof.
  intros Hp. unfold fewer. rewrite sum_last. simpl.
  enough (0 <= subsets n e * p ^ e * (1 - p) ^ (n - e)) by lra.
  apply Rmult_le_pos; [apply Rmult_le_pos |]; try (apply pow_le; lra).
  destruct (le_lt_dec e n); [left; now apply subsets_positive | rewrite subsets_beyond;
    easy || lra].
Qed.

Lemma fewer_falls n p q : 0 <= p <= q -> q <= 1 -> forall e, fewer n e q <= fewer n e p.
Proof.
  intros Hp Hq. induction n as [| n IH]; intros [| e]; try apply Rle_refl.
  - rewrite !fewer_start. lra.
  - rewrite !fewer_step. pose proof (IH e). pose proof (IH (S e)).
    pose proof (fewer_grows n e p ltac:(lra)). nra.
Qed.

Section Tail.
  Context {Z : Type} (P : (Z -> R) -> R) (HP : expectation P) (A : Z -> Prop).
  Let p := probability P A.

  Lemma binomial_law n : forall e, chance (product P n) (fun s => hits A s < INR e) = fewer n e p.
  Proof.
    assert (Hzero : forall n, chance (product P n) (fun s => hits A s < INR 0) = 0).
    { intros k. rewrite <- (E_constant _ (product_expectation P k HP) 0). apply product_length.
      intros s _. destruct (hits_nat A s) as (j & _ & ->). pose (pos_INR j).
      split_indicators; simpl in *; lra. }
    induction n as [| n IH]; intros [| e]; try apply Hzero; rewrite S_INR.
    { rewrite fewer_start. unfold chance. simpl. pose (pos_INR e). split_indicators; lra. }
    rewrite fewer_step.
    apply (E_cases P A _ _ _ HP); [now apply fewer_grows, probability_range | |];
      intros z Hz; rewrite <- IH, ?S_INR; apply product_length; intros s _; simpl;
      destruct (indicator_cases (A z)) as [[? ->] | [? ->]]; try easy; split_indicators; lra.
  Qed.

  (** The counts at which the tail is at most the level make up one such tail. *)
  Lemma tail_fails_rarely n level : 0 <= level ->
    chance (product P n) (fun s => ~ tail_bound P A s level) <= level.
  Proof.
    intros Hlevel. pose proof (product_expectation P n HP) as HPn.
    assert (H : forall b, chance (product P n)
      (fun s => exists e, (e < b)%nat /\ hits A s = INR e /\ fewer n (S e) p <= level) <= level).
    { induction b as [| b IH]; [apply (chance_never _ HPn); [easy | now intros s (? & ? & _)] |].
      destruct (Rle_dec (fewer n (S b) p) level) as [Hb | Hb].
      - rewrite <- binomial_law in Hb. apply (chance_le _ HPn _ _ _ Hb). intros s (e & ? & -> & _).
        now apply lt_INR.
      - apply (chance_le _ HPn _ _ _ IH). intros s (e & ? & ? & ?). exists e.
        assert (e <> b) by (now intros ->). split; [lia | easy]. }
    enough (1 - level <= probability (product P n) (fun s => tail_bound P A s level))
      by (unfold probability, chance in *; lra).
    apply (by_failure HP (H (S n))). intros s Hs Hgood e He. rewrite Hs.
    assert (Habove : level < fewer n (S e) p).
    { apply Rnot_le_lt. contradict Hgood. exists e. split; [| easy].
      destruct (hits_nat A s) as (e' & ? & He'). rewrite He in He'. apply INR_eq in He'. lia. }
    split; [easy |]. intros q Hq Hbelow. apply Rnot_le_lt. intros Hqp.
    pose proof (fewer_falls n q p (conj Hq Hqp) (proj2 (probability_range P HP A)) (S e)).
    change (fewer n (S e) q <= level) in Hbelow. lra.
  Qed.
End Tail.

Theorem held_out_holds : held_out.
Proof.
  intros Z P A m δ HP Hδ. unfold compression_level. rewrite subsets_none.
  replace (δ * 1 / 1) with δ by field. pose proof (tail_fails_rarely P HP A m δ Hδ).
  unfold probability, chance in *. lra.
Qed.

Lemma marked_length {Z} b σ : forall s : list Z, length s = length σ ->
  length (marked b σ s) = length (marked b σ σ).
Proof.
  unfold marked. induction σ as [| c σ IH]; intros [| z s]; try easy. intros [= H%IH]. simpl.
  destruct (Bool.eqb c b); simpl; congruence.
Qed.

Lemma sum_by_size m : forall g, sum (fun σ => g (length (marked true σ σ))) (masks m)
  = sum (fun k => subsets m k * g k) (seq 0 (S m)).
Proof.
  induction m as [| m IH]; intros g; [simpl; rewrite subsets_none; ring |].
  rewrite sum_masks, sum_add.
  etransitivity; [apply f_equal2; [apply (IH (fun k => g (S k))) | apply (IH g)] |].
  replace (sum (fun k => subsets m k * g k) _) with (sum (fun k => subsets m k * g k) (seq 0 (S
    (S m))))
    by (rewrite sum_last, subsets_beyond by lia; ring).
  change (sum ?f (seq 0 (S (S m)))) with (f O + sum f (seq 1 (S m))).
  rewrite !sum_shift, !subsets_none.
  rewrite Rplus_comm, Rplus_assoc, <- sum_add. f_equal. apply sum_ext. intros.
  rewrite subsets_step. ring.
Qed.

Theorem compression_holds : compression.
Proof.
  intros Z P errs m δ w HP Hrule Hδ Hw Hsum. set (level k := compression_level m k δ (w k)).
  assert (Hlevel : forall k, 0 <= level k /\ subsets m k * level k <= δ * w k).
  { intros k. pose proof (Rmult_le_pos _ _ Hδ (Hw k)). unfold level, compression_level.
    destruct (le_lt_dec k m) as [?%subsets_positive | ->%subsets_beyond].
    - split; [apply le_div | right; field]; lra.
    - unfold Rdiv. rewrite Rinv_0. lra. }
  apply (by_failure (bad := fun s => exists σ, In σ (masks m) /\ ~ tail_bound P
    (errs (marked true σ s)) (marked false σ s) (level (length (marked true σ σ)))) HP).
  - eapply Rle_trans; [apply (union_bound _ (product_expectation P m HP)
      _ (fun σ => level (length (marked true σ σ)))) |].
    + intros σ <-%in_masks. eapply Rle_trans; [apply Hrule |].
      apply (E_range _ _ 0 _ (product_expectation P _ HP)). intros chosen.
      split; [| apply (tail_fails_rarely P HP), Hlevel].
      apply (E_range _ _ 0 1 (product_expectation P _ HP)). intros. apply indicator_range.
    + rewrite sum_by_size. eapply Rle_trans; [apply sum_le; intros; apply Hlevel |].
      rewrite sum_scale. nra.
  - intros s Hs Hgood σ Hσ. cbv zeta. rewrite marked_length by congruence. apply NNPP.
    contradict Hgood. exists σ. now rewrite in_masks.
Qed.
