(** The hypotheses of §5 are not vacuous: one case meets them all, and the bounds get small. *)

From Soi Require Export Generalization Measurable.

(** Two points a unit apart, of equal mass, each a prototype with its own label. *)
Definition two_points : space.
Proof.
  refine {| point := bool; d x y := if Bool.eqb x y then 0 else 1 |};
    repeat intros []; simpl; try lra; split; (easy || lra).
Defined.

Definition both_points : prototypes two_points.
Proof.
  now refine (Build_prototypes two_points [true] [false] _ _); [| intros p [<- | []] [|]].
Defined.

Lemma ln_below n x : 0 < x <= 2 ^ n -> ln x <= INR n.
Proof.
  intros [? ?]. eapply Rle_trans; [apply ln_le; eassumption |]. rewrite ln_pow by lra.
  assert (ln 2 <= 1) by (apply exp_le; rewrite exp_ln by lra; apply (exp_ineq1_le 1)).
  pose (pos_INR n). nra.
Qed.

Theorem instance_holds : instance.
Proof.
  assert (exists m, INR m = 2000) as [m Hm].
  { exists (Z.to_nat 2000). now rewrite INR_IZR_INZ, Z2Nat.id. }
  set (masses := [(1 / 2, (true, true)); (1 / 2, (false, false))]).
  destruct (finite_support_holds _ masses) as [HP HC];
    [intros a [<- | [<- | []]] | |]; simpl; try lra.
  exists two_points, (finite_mean masses), m, (fun j => / 2 ^ j), (fun j => 1 / 20 * / 2 ^ j),
    both_points, 2, 1, (fun _ => 2), (repeat (true, true) m).
  change (count both_points) with 2%nat. cbv zeta. rewrite Hm.
  replace (INR 2) with 2 by (simpl; lra).
  assert (Hradius : Rmin 1 1 = 1) by (split_cases; lra).
  replace (margin_error _ _ _) with 0.
  2: { unfold margin_error. rewrite (sum_ext _ (fun _ => 0)), sum_constant; [lra |].
       intros z ->%repeat_spec. split_indicators; [exfalso | easy]. revert H.
       unfold discriminant, influence. simpl. rewrite Hradius. split_cases; lra. }
  destruct (level_range 2) as (_ & _ & Hlevel); [lra |].
  set (w := 1 * / 2 ^ 2 * (1 / 20 * / 2 ^ level 2)).
  assert (Hw : / 320 <= w) by (pose (Rinv_le_contravar (2 ^ level 2) 4); unfold w; lra).
  assert (Hcost : forall k, 0 < k <= 8 -> ln (k / w) <= INR 12).
  { intros k [? ?]. apply ln_below. split; [positive | apply div_le; lra]. }
  assert (Hcover : ln (11 * 2 * (2 * 2 + 1) / 1) <= INR 7) by (apply ln_below; lra).
  split; [| split; [easy | split; [apply repeat_length | repeat split; try lra]]].
  - destruct halving_weights as [Hpos Hsum]. split; [easy |]. split; [apply INR_le; simpl; lra |].
    repeat split; auto; try lra; [intros; positive |]. intros n. rewrite sum_scale.
    pose (Hsum n). lra.
  - unfold lipschitz_bound. simpl. rewrite Hradius. lra.
  - intros ρ Hρ. exists [true; false]. split; [cbn; lra |]. intros x. exists x.
    rewrite d_self. split; [destruct x; simpl; auto | lra].
  - unfold margin_bound, zero_error_bound, log_cover_size. fold w.
    specialize (Hcost (4 * 2)). simpl INR in *. lra.
  - eapply Rle_lt_trans with (linear_bound 0 26 2000 1).
    + apply div_le_div; [pose (exp_neg_range 1); lra |]. unfold complexity, log_cover_size. fold w.
      specialize (Hcost (2 * 2)). simpl INR in *. split_cases; lra.
    + eapply Rle_lt_trans; [apply linear_bound_at_1 |]; lra.
Qed.
