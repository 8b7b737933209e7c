(** Proofs of the Python kernel's axioms. Each lemma has its axiom's name, and a generated file
    checks that it says the same. *)

From Soi Require Export Basics Language.

Lemma Int_part_IZR z : Int_part (IZR z) = z.
Proof. unfold Int_part. rewrite <- (up_tech (IZR z) z); [lia | lra | apply IZR_lt; lia]. Qed.

Lemma whole_INR n : whole (INR n).
Proof. eexists. apply INR_IZR_INZ. Qed.

Lemma steps_INR x n : x = INR n -> steps x = n.
Proof. intros ->. unfold steps. now rewrite INR_IZR_INZ, Int_part_IZR, Nat2Z.id. Qed.

Lemma steps_none x : x < 1 -> steps x = O.
Proof.
  intros. destruct (base_Int_part x). assert (Int_part x < 1)%Z by (apply lt_IZR; lra).
  unfold steps. lia.
Qed.

Lemma whole_above m n : whole m -> whole n -> m <= n -> exists k, n = m + INR k.
Proof.
  intros [a ->] [b ->] ?%le_IZR. exists (Z.to_nat (b - a)).
  rewrite INR_IZR_INZ, Z2Nat.id, minus_IZR by lia. ring.
Qed.

Lemma fold_step op start a m n : whole m -> whole n -> m <= n + 1 ->
  fold_from op start a m (steps (n + 1 + 1 - m))
  = op (fold_from op start a m (steps (n + 1 - m))) (a (n + 1)).
Proof.
  intros Hm [z ->] H. destruct (whole_above m (IZR z + 1)) as [k ->]; try easy.
  { exists (z + 1)%Z. now rewrite plus_IZR. }
  now rewrite (steps_INR _ (S k)), (steps_INR _ k) by (rewrite ?S_INR; ring).
Qed.

Lemma extreme_step op start a m n : whole m -> whole n -> m <= n ->
  fold_from op start a (m + 1) (steps (n + 1 - m))
  = op (fold_from op start a (m + 1) (steps (n - m))) (a (n + 1)).
Proof.
  intros Hm Hn [k ->]%whole_above; try easy.
  rewrite (steps_INR _ (S k)), (steps_INR _ k) by (rewrite ?S_INR; ring). simpl. do 2 f_equal. ring.
Qed.

Lemma sum_empty a m n : n < m -> sum_over m n a = 0.
Proof. intros. unfold sum_over. now rewrite steps_none by lra. Qed.

Lemma product_empty a m n : n < m -> product_over m n a = 1.
Proof. intros. unfold product_over. now rewrite steps_none by lra. Qed.

Lemma least_one a m : least_over m m a = a m.
Proof. unfold least_over. now rewrite steps_none by lra. Qed.

Lemma greatest_one a m : greatest_over m m a = a m.
Proof. unfold greatest_over. now rewrite steps_none by lra. Qed.

Definition sum_step := fold_step Rplus 0.
Definition product_step := fold_step Rmult 1.
Definition least_step a m := extreme_step Rmin (a m) a m.
Definition greatest_step a m := extreme_step Rmax (a m) a m.
Definition factorial_product n := eq_refl (factorial n).
Definition binomial_quotient n k := eq_refl (choose n k).

Definition exp_add := exp_plus.
Definition exp_tangent := exp_ineq1_le.
Definition exp_log := exp_ln.

Lemma power_positive x y : 0 < x -> power x y = exp (y * ln x).
Proof. unfold power. now destruct (Rlt_dec 0 x). Qed.

Lemma power_of_zero x y : x = 0 /\ 0 < y -> power x y = 0.
Proof. intros. unfold power. destruct (Rlt_dec 0 x), (Rlt_dec x 0); split_indicators; lra. Qed.

Lemma power_step n x : whole n -> 0 <= n \/ x <> 0 -> power x (n + 1) = power x n * x.
Proof.
  intros [z ->] H. unfold power. destruct (Rlt_dec 0 x); [now rewrite Rpower_plus, Rpower_1 |].
  destruct (Rlt_dec x 0); [rewrite <- plus_IZR, !Int_part_IZR, powerRZ_add by lra; simpl; ring |].
  split_indicators; lra.
Qed.

Lemma power_INR x n : power x (INR n) = x ^ n.
Proof.
  induction n as [| n IH].
  - unfold power. simpl. rewrite Int_part_IZR.
    destruct (Rlt_dec 0 x), (Rlt_dec x 0); try (now apply Rpower_O); split_indicators; easy.
  - rewrite S_INR, power_step, IH; [apply Rmult_comm | apply whole_INR | left; apply pos_INR].
Qed.

(** Coq's own powers are a case of the kernel's. *)
Lemma pow_is_power : pow = fun x n => power x (IZR (Z.of_nat n)).
Proof. extensionality x. extensionality n. now rewrite <- INR_IZR_INZ, power_INR. Qed.

Definition sin_add := sin_plus.
Definition cos_add := cos_plus.
Definition sin_odd := sin_neg.
Definition cos_even := cos_neg.
Definition sin_right_angle := sin_PI2.
Definition sin_positive := sin_gt_0.
Definition sin_below := sin_lt_x.
Definition tan_quotient x := eq_refl (tan x).
Definition atan_range := atan_bound.
Definition atan_inverse := tan_atan.

Lemma sin_cos_squares x : sin x ^ 2 + cos x ^ 2 = 1.
Proof. rewrite <- (sin2_cos2 x). unfold Rsqr. ring. Qed.

(** The axiom follows from the lemma. *)
Tactic Notation "by_lemma" uconstr(lemma) := intros; eapply lemma; (eassumption || tauto).
