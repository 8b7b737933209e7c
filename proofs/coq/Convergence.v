(** What the kernel's series mean, and proofs of their axioms. *)

From Soi Require Export Integrals.
From Coquelicot Require Export Coquelicot.

Definition partial_sum m (u : R -> R) (k : nat) := fold_from Rplus 0 u m k.
Definition sums_to m u (y : R) := is_lim_seq (partial_sum m u) y.
Definition has_series m u := ex (sums_to m u).
Definition series m u := the (sums_to m u).

Notation total m u y := (has_series m u /\ series m u = y).
Notation floored x := (IZR (Int_part x)).

Lemma total_iff m u y : total m u y <-> sums_to m u y.
Proof.
  apply the_iff. clear. intros y z Hy%is_lim_seq_unique Hz%is_lim_seq_unique. congruence.
Qed.

Lemma converges m u : has_series m u -> sums_to m u (series m u).
Proof. intros. now apply total_iff. Qed.

Lemma partial_step m u k : partial_sum m u (S k) = partial_sum m u k + u (m + INR k).
Proof. easy. Qed.

Lemma whole_sum m n : whole m -> whole n -> whole (m + n).
Proof. intros [a ->] [b ->]. exists (a + b)%Z. now rewrite plus_IZR. Qed.

Lemma floored_whole n : whole n -> floored n = n.
Proof. intros [z ->]. now rewrite Int_part_IZR. Qed.

Lemma finally_whole m (A : R -> Prop) : whole m ->
  finally (fun x => A (floored x)) <-> eventually (fun k => A (m + INR k)).
Proof.
  intros Hm. split.
  - intros [M H]. destruct (nat_above (M - m)) as [N ?]. exists N. intros k ?%le_INR.
    rewrite <- (floored_whole (m + INR k)) by auto using whole_sum, whole_INR. apply H. lra.
  - intros [N H]. exists (m + INR N + 1). intros x ?. destruct (base_Int_part x).
    pose proof (pos_INR N).
    destruct (whole_above m (floored x)) as [k Hk]; [easy | now eexists | lra |].
    rewrite Hk. apply H, INR_le. lra.
Qed.

Lemma sequence_limit m (u : R -> R) (y : R) : whole m ->
  tends p_infty 0 (fun x => u (floored x)) y <-> is_lim_seq (fun k => u (m + INR k)) y.
Proof.
  intros Hm. rewrite tends_iff.
  split; intros H A HA; now apply (finally_whole m (fun x => A (u x)) Hm), H.
Qed.

Lemma shifted_limit (p q : nat -> R) (c y : R) :
  (forall k, q k = c + p k) -> is_lim_seq p y <-> is_lim_seq q (c + y).
Proof.
  intros E. split; intros H.
  - apply is_lim_seq_ext with (fun k => c + p k); auto using is_lim_seq_plus', is_lim_seq_const.
  - replace y with (c + y - c) by ring. apply is_lim_seq_ext with (fun k => q k - c).
    + intros. rewrite E. ring.
    + auto using is_lim_seq_minus', is_lim_seq_const.
Qed.

Lemma tail_iff m u j y : sums_to (m + INR j) u y <-> sums_to m u (partial_sum m u j + y).
Proof.
  unfold sums_to. rewrite (is_lim_seq_incr_n (partial_sum m u) j). apply shifted_limit.
  induction k as [| k IH]; [change (partial_sum m u j = partial_sum m u j + 0); ring |].
  rewrite Nat.add_succ_l, !partial_step, IH, plus_INR, Rplus_assoc. do 3 f_equal. ring.
Qed.

Lemma has_tail m u j : has_series m u <-> has_series (m + INR j) u.
Proof.
  split; intros [y H]; [exists (y - partial_sum m u j) | eexists]; apply tail_iff; [| eassumption].
  now rewrite Rplus_minus.
Qed.

Lemma series_split m n u : whole m -> whole n -> m <= n + 1 ->
  (has_series m u <-> has_series (n + 1) u) /\
  (has_series (n + 1) u -> series m u = sum_over m n u + series (n + 1) u).
Proof.
  intros Hm Hn H. destruct (whole_above m (n + 1)) as [j Hj]; auto.
  { apply whole_sum; [easy | now exists 1%Z]. }
  unfold sum_over. rewrite Hj, (steps_INR _ j) by ring. split; [apply has_tail |].
  intros G%converges. now apply total_iff, tail_iff.
Qed.

Lemma from_first m k : whole m -> whole (m + INR k) /\ m <= m + INR k.
Proof. pose proof (pos_INR k). split; [auto using whole_sum, whole_INR | lra]. Qed.

Lemma series_telescoping m u v y : whole m ->
  (forall i, whole i -> m <= i -> u i = v (i + 1) - v i) ->
  total m u (y - v m) <-> tends p_infty 0 (fun x => v (floored x)) y.
Proof.
  intros Hm H. rewrite total_iff, (sequence_limit m v y Hm).
  replace y with (v m + (y - v m)) at 2 by ring. apply shifted_limit.
  induction k as [| k IH]; [change (v (m + 0) = v m + 0); now rewrite !Rplus_0_r |].
  rewrite partial_step, H, S_INR, <- (Rplus_assoc m) by now apply from_first. lra.
Qed.

Lemma series_terms m u : whole m -> has_series m u -> tends p_infty 0 (fun x => u (floored x)) 0.
Proof.
  intros Hm [y H]. apply (sequence_limit m u 0 Hm). replace 0 with (y - y) by ring.
  apply is_lim_seq_ext with (fun k => partial_sum m u (S k) - partial_sum m u k).
  - intros. rewrite partial_step. ring.
  - apply is_lim_seq_minus'; [apply (is_lim_seq_incr_1 (partial_sum m u)) |]; easy.
Qed.

Lemma series_linear m u v w y : whole m -> has_series m u -> has_series m v ->
  (forall i, whole i -> m <= i -> w i = y * u i + v i) -> total m w (y * series m u + series m v).
Proof.
  intros Hm ?%converges ?%converges E. apply total_iff.
  apply is_lim_seq_ext with (fun k => y * partial_sum m u k + partial_sum m v k).
  - induction n as [| k IH]; [unfold partial_sum;
      simpl | rewrite !partial_step, <- IH, E by now apply from_first]; ring.
  - auto using is_lim_seq_plus', is_lim_seq_mult', is_lim_seq_const.
Qed.

Lemma series_monotone m u v : whole m -> has_series m u -> has_series m v ->
  (forall i, whole i -> m <= i -> u i <= v i) -> series m u <= series m v.
Proof.
  intros Hm Hu%converges Hv%converges H. refine (is_lim_seq_le _ _ _ _ _ Hu Hv).
  induction n as [| k IH]; [now right |]. rewrite !partial_step.
  apply Rplus_le_compat, H; now try apply from_first.
Qed.

(** Coquelicot's series are the same. *)
Lemma sums_to_iff m u y : sums_to m u y <-> is_series (fun k => u (m + INR k)) y.
Proof.
  assert (E : forall k, partial_sum m u (S k) = sum_n (fun k => u (m + INR k)) k).
  { induction k as [| k IH]; [rewrite sum_O; apply Rplus_0_l | now rewrite sum_Sn, <- IH]. }
  unfold sums_to. rewrite is_lim_seq_incr_1.
  split; apply (is_lim_seq_ext _ _ y); intros; now rewrite E.
Qed.

Lemma has_series_anywhere m n u : whole m -> whole n -> has_series m u -> has_series n u.
Proof.
  intros Hm Hn. destruct (Rle_dec m n);
    [destruct (whole_above m n) as [k ->] | destruct (whole_above n m) as [k ->]];
    auto; try lra; apply has_tail.
Qed.

Lemma series_dominated m n u v :
  has_series n v /\ finally (fun x => Rabs (u (floored x)) <= v (floored x)) ->
  whole m -> whole n -> has_series m u.
Proof.
  intros [Hv G] Hm Hn. apply (finally_whole n (fun x => Rabs (u x) <= v x) Hn) in G.
  destruct G as [N H].
  apply (has_series_anywhere (n + INR N)); [now apply from_first | easy |].
  destruct (proj1 (has_tail n v N) Hv) as [y Hy%sums_to_iff].
  destruct (ex_series_le (fun k => u (n + INR N + INR k)) (fun k => v (n + INR N + INR k))) as [z
    Hz].
  - intros k. rewrite Rplus_assoc, <- plus_INR. apply H. lia.
  - now exists y.
  - exists z. now apply sums_to_iff.
Qed.

Section IntegralTest.
  Variables (m : R) (F f : R -> R).
  Hypotheses (Hm : whole m) (Harea : has_integral m p_infty F).
  Hypothesis H : forall x, m <= x -> slope x F (f x) /\ f x <= 0 /\ 0 <= F x.

  Let falls u v : m <= u <= v -> F v <= F u.
  Proof.
    intros ?. apply Ropp_le_cancel, (rises (fun x => - F x) (fun x => - f x)); [lra |].
    intros x ?. destruct (H x) as (?%slope_iff & ? & _); [lra |].
    split; [differentiate; ring | lra].
  Qed.

  Let riemann u v : m <= u -> m <= v -> ex_RInt F u v.
  Proof.
    intros. apply (ex_RInt_continuous F). intros x ?. apply (ex_derive_continuous F). exists (f x).
    apply slope_iff, H. clear H falls. split_cases; lra.
  Qed.

  Let P := RInt F m.

  Let gain u v : m <= u <= v -> (v - u) * F v <= P v - P u <= (v - u) * F u.
  Proof.
    intros. unfold P.
    rewrite <- (is_RInt_unique F u v _ (RInt_gain F m u v ltac:(apply riemann;
      lra) ltac:(apply riemann; lra))).
    rewrite <- !(RInt_const u v : forall c : R, _ = (v - u) * c).
    assert (G : ex_RInt F u v) by (apply riemann; lra).
    split; [refine (RInt_le _ _ u v _ (ex_RInt_const _ _ _) G _)
           | refine (RInt_le _ _ u v _ G (ex_RInt_const _ _ _) _)]; try lra; intros; apply falls;
             lra.
  Qed.

  Let start : P m = 0.
  Proof. apply (RInt_point m F). Qed.

  Let whole_area : is_lim_seq (fun k => P (m + INR k)) (integral m p_infty F).
  Proof.
    destruct (primitive_converges m p_infty F P) as (p & q & Hp%tends_iff & Hq%tends_iff & ->);
      try easy.
    { intros u v [Hu _] [Hv _]. simpl in Hu, Hv. apply RInt_gain; apply riemann; lra. }
    replace p with 0.
    - rewrite Rminus_0_r. intros A [M HM]%Hq. destruct (nat_above (M - m)) as [N ?]. exists N.
      intros k ?%le_INR. apply HM. lra.
    - apply (limit_unique m 1 P); [| easy]. apply limit_squeezed with (fun x => (x - m) * F m).
      + replace 0 with ((m - m) * F m) by ring. apply tends_iff.
        auto using limit_mul, limit_sub, limit_identity, limit_constant.
      + exists 1. split; [lra |]. intros x _ ?. destruct (gain m x), (H x) as (_ & _ & ?); try lra.
        apply abs_le. nra.
  Qed.

  Lemma integral_test : has_series m F /\
    integral m p_infty F <= series m F /\ series m F <= F m + integral m p_infty F.
  Proof.
    assert (Hk : forall k, m <= m + INR k) by (intros; now apply from_first).
    assert (Hstep : forall k, 0 <= F (m + INR (S k)) <= P (m + INR (S k)) - P (m + INR k)
                              /\ P (m + INR (S k)) - P (m + INR k) <= F (m + INR k)).
    { intros k. destruct (H _ (Hk (S k))) as (_ & _ & ?). specialize (Hk k). rewrite S_INR in *.
      destruct (gain (m + INR k) (m + (INR k + 1))); lra. }
    assert (G : forall k,
      P (m + INR k) <= partial_sum m F k <= F m + P (m + INR k) - F (m + INR k)).
    { induction k as [| k IH]; [unfold partial_sum; simpl; rewrite Rplus_0_r; lra |].
      rewrite partial_step. specialize (Hstep k). lra. }
    assert (Htop : forall k, partial_sum m F k <= F m + integral m p_infty F).
    { intros k. destruct (H _ (Hk k)) as (_ & _ & ?). specialize (G k).
      enough (P (m + INR k) <= integral m p_infty F) by lra.
      apply (is_lim_seq_incr_compare _ _ whole_area). intros j. specialize (Hstep j). lra. }
    destruct (ex_finite_lim_seq_incr (partial_sum m F) _ ltac:(intros k; rewrite partial_step;
      specialize (Hstep k); lra) Htop) as [y Hy].
    destruct (proj2 (total_iff m F y) Hy) as [? ->]. split; [easy | split].
    - refine (is_lim_seq_le _ _ _ _ _ whole_area Hy). apply G.
    - exact (is_lim_seq_le _ _ _ _ Htop Hy (is_lim_seq_const _)).
  Qed.
End IntegralTest.

Definition series_integral m F f H Hm := integral_test m F f Hm (proj1 H) (proj2 H).
