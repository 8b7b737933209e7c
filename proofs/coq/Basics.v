(** Small facts about real numbers, sums and indicators. *)

From Coq Require Export Lra Lia Classical FunctionalExtensionality.
From Soi Require Export Statements.

Ltac split_cases :=
  unfold Rmax, Rmin, Rabs in *;
  repeat match goal with
  | |- context [Rle_dec ?a ?b] => destruct (Rle_dec a b)
  | |- context [Rcase_abs ?a] => destruct (Rcase_abs a)
  | _ : context [Rle_dec ?a ?b] |- _ => destruct (Rle_dec a b)
  | _ : context [Rcase_abs ?a] |- _ => destruct (Rcase_abs a)
  end.

(** Proves that a sum, product or quotient of positive numbers is positive. *)
Ltac positive :=
  first [ assumption | apply exp_pos | apply PI_RGT_0
        | apply Rmult_lt_0_compat; positive | apply Rinv_0_lt_compat; positive
        | apply pow_lt; positive | lra | apply Rplus_lt_0_compat; positive ].

Lemma abs_le x a : Rabs x <= a <-> - a <= x <= a.
Proof. split_cases; lra. Qed.

Lemma div_le a b c : 0 < b -> a / b <= c <-> a <= c * b.
Proof. intros. replace a with (a / b * b) at 2 by (field; lra). split; nra. Qed.

Lemma le_div a b c : 0 < b -> c <= a / b <-> c * b <= a.
Proof. intros. replace a with (a / b * b) at 2 by (field; lra). split; nra. Qed.

Lemma div_le_div a b c : 0 < c -> a <= b -> a / c <= b / c.
Proof. intros. apply Rmult_le_compat_r; [left; positive | assumption]. Qed.

Lemma exp_le x y : x <= y <-> exp x <= exp y.
Proof.
  split; intros H; apply Rnot_lt_le; intros G;
    [apply exp_lt_inv in G | apply exp_increasing in G]; lra.
Qed.

Lemma ln_le x y : 0 < x -> x <= y -> ln x <= ln y.
Proof. intros. apply exp_le. rewrite !exp_ln; lra. Qed.

Lemma ln_nonneg x : 1 <= x -> 0 <= ln x.
Proof. intros. rewrite <- ln_1. apply ln_le; lra. Qed.

Lemma ln_div x y : 0 < x -> 0 < y -> ln (x / y) = ln x - ln y.
Proof. intros. unfold Rdiv. rewrite ln_mult, ln_Rinv by positive. ring. Qed.

Lemma exp_neg_range x : 0 < x -> 0 < exp (- x) < 1.
Proof. split; [positive | rewrite <- exp_0; apply exp_increasing; lra]. Qed.

Lemma floor_nat x : 0 <= x -> let n := Z.to_nat (Int_part x) in INR n <= x < INR n + 1.
Proof.
  intros H. destruct (base_Int_part x). simpl.
  assert (-1 < Int_part x)%Z by (apply lt_IZR; lra).
  rewrite INR_IZR_INZ, Z2Nat.id by lia. lra.
Qed.

Lemma nat_above x : exists n, x < INR n.
Proof.
  exists (S (Z.to_nat (Int_part (Rabs x)))). rewrite S_INR.
  pose proof (floor_nat _ (Rabs_pos x)). pose proof (Rle_abs x). simpl in *. lra.
Qed.

Lemma indicator_cases A : A /\ indicator A = 1 \/ ~ A /\ indicator A = 0.
Proof. unfold indicator. destruct (ClassicalDedekindReals.sig_not_dec A); tauto. Qed.

Ltac split_indicators :=
  repeat match goal with |- context [indicator ?A] =>
    destruct (indicator_cases A) as [[? ->] | [? ->]] end.

Lemma indicator_le (A B : Prop) : (A -> B) -> indicator A <= indicator B.
Proof. intros. split_indicators; try lra; tauto. Qed.

Lemma indicator_range A : 0 <= indicator A <= 1.
Proof. split_indicators; lra. Qed.

Lemma size_nonneg {A} (l : list A) : 0 <= size l.
Proof. apply pos_INR. Qed.

Lemma size_cons {A} (a : A) l : size (a :: l) = size l + 1.
Proof. apply S_INR. Qed.

Lemma size_member {A} (a : A) l : In a l -> 1 <= size l.
Proof. destruct l as [| b l]; [easy |]. rewrite size_cons. pose (size_nonneg l). lra. Qed.

Section Sums.
  Context {A : Type}.
  Implicit Types (f g : A -> R) (l : list A).

  Lemma sum_le f g l : (forall a, In a l -> f a <= g a) -> sum f l <= sum g l.
  Proof. induction l; simpl; intros; [lra | apply Rplus_le_compat; auto]. Qed.

  Lemma sum_ext f g l : (forall a, In a l -> f a = g a) -> sum f l = sum g l.
  Proof. induction l; simpl; intros; f_equal; auto. Qed.

  Lemma sum_constant c l : sum (fun _ => c) l = size l * c.
  Proof. induction l; [| rewrite size_cons]; simpl; [cbn |]; lra. Qed.

  Lemma sum_add f g l : sum (fun a => f a + g a) l = sum f l + sum g l.
  Proof. induction l; simpl; lra. Qed.

  Lemma sum_scale c f l : sum (fun a => c * f a) l = c * sum f l.
  Proof. induction l; simpl; [| rewrite IHl]; ring. Qed.

  Lemma sum_app f l l' : sum f (l ++ l') = sum f l + sum f l'.
  Proof. induction l; simpl; lra. Qed.

  Lemma sum_range f l : (forall a, In a l -> 0 <= f a <= 1) -> 0 <= sum f l <= size l.
  Proof.
    intros H. rewrite <- (Rmult_0_r (size l)). rewrite <- (Rmult_1_r (size l)) at 2.
    rewrite <- !sum_constant. split; apply sum_le, H.
  Qed.

  Lemma sum_nonneg f l : (forall a, In a l -> 0 <= f a) -> 0 <= sum f l.
  Proof. intros H. rewrite <- (Rmult_0_r (size l)), <- sum_constant. now apply sum_le. Qed.

  Lemma sum_member f l a : (forall b, 0 <= f b) -> In a l -> f a <= sum f l.
  Proof.
    intros H (l1 & l2 & ->)%in_split. rewrite sum_app. simpl.
    pose (sum_nonneg f l1 (fun b _ => H b)). pose (sum_nonneg f l2 (fun b _ => H b)). lra.
  Qed.
End Sums.

Lemma sum_map {A B} (g : A -> B) f l : sum f (map g l) = sum (fun a => f (g a)) l.
Proof. induction l; simpl; congruence. Qed.

Lemma sum_shift f a n : sum f (seq (S a) n) = sum (fun i => f (S i)) (seq a n).
Proof. now rewrite <- seq_shift, sum_map. Qed.

Lemma sum_swap {A B} (f : A -> B -> R) la lb :
  sum (fun a => sum (f a) lb) la = sum (fun b => sum (fun a => f a b) la) lb.
Proof. induction la; simpl; [rewrite sum_constant; ring | now rewrite sum_add, IHla]. Qed.

(** The least upper bound, where there is one. *)
Lemma supremum (S : R -> Prop) : {y | bound S -> (exists x, S x) -> is_lub S y}.
Proof.
  destruct (ClassicalDedekindReals.sig_not_dec (bound S /\ exists x, S x)) as [H | H].
  - apply NNPP in H. destruct H as [H H'], (completeness S H H') as [y ?]. now exists y.
  - exists 0. tauto.
Qed.

Lemma sum_last f a n : sum f (seq a (S n)) = sum f (seq a n) + f (a + n)%nat.
Proof. rewrite seq_S, sum_app. simpl. ring. Qed.

Lemma sum_longer f a n n' : (forall i, (a <= i)%nat -> 0 <= f i) -> (n <= n')%nat ->
  sum f (seq a n) <= sum f (seq a n').
Proof. intros H. induction 1; [lra |]. rewrite sum_last. pose (H (a + m)%nat ltac:(lia)). lra. Qed.

Lemma weight_range w total i : weights w total -> (1 <= i)%nat -> 0 < w i <= total.
Proof.
  intros [Hw Hsum] Hi. split; [auto |]. destruct i; [lia |].
  specialize (Hsum (S i)). rewrite sum_last in Hsum.
  assert (sum w (seq 1 0) <= sum w (seq 1 i)) by (apply sum_longer; [left; auto | lia]).
  simpl in *. lra.
Qed.
