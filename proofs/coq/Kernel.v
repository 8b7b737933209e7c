(** What the Python kernel's terms mean over Coq's reals, and proofs of that kernel's axioms.
    Each lemma has its axiom's name. The generated file checks that it says the same. *)

From Soi Require Export Basics.

(** Folds over the integers from m to n. *)
Fixpoint fold_from (op : R -> R -> R) (start : R) (a : Z -> R) (m : Z) (n : nat) : R :=
  match n with O => start | S n => op (fold_from op start a m n) (a (m + Z.of_nat n)%Z) end.
Definition sum_over m n a := fold_from Rplus 0 a m (Z.to_nat (n + 1 - m)).
Definition product_over m n a := fold_from Rmult 1 a m (Z.to_nat (n + 1 - m)).
Definition least_over m n a := fold_from Rmin (a m) a (m + 1) (Z.to_nat (n - m)).
Definition greatest_over m n a := fold_from Rmax (a m) a (m + 1) (Z.to_nat (n - m)).

Definition ceiling (x : R) : Z := (- Int_part (- x))%Z.
Definition factorial (n : Z) := product_over 1 n IZR.
Definition if_else (A : Prop) (x y : R) := indicator A * x + (1 - indicator A) * y.
Definition choose (n k : Z) :=
  if_else (0 <= k <= n)%Z (factorial n / (factorial k * factorial (n - k))) 0.

(** x^y. A negative base is meant for whole exponents, and 0^0 is 1. *)
Definition power (x y : R) :=
  if Rlt_dec 0 x then Rpower x y
  else if Rlt_dec x 0 then powerRZ x (Int_part y)
  else indicator (y = 0).

Lemma fold_step op start a m k : (0 <= k)%Z ->
  fold_from op start a m (Z.to_nat (k + 1))
  = op (fold_from op start a m (Z.to_nat k)) (a (m + k)%Z).
Proof.
  intros. replace (Z.to_nat (k + 1)) with (S (Z.to_nat k)) by lia. simpl. now rewrite Z2Nat.id.
Qed.

Lemma sum_empty a m n : (n < m)%Z -> sum_over m n a = 0.
Proof. intros. unfold sum_over. now replace (Z.to_nat _) with O by lia. Qed.

Lemma sum_step a m n : (m <= n + 1)%Z -> sum_over m (n + 1) a = sum_over m n a + a (n + 1)%Z.
Proof.
  intros. unfold sum_over. rewrite Z.add_sub_swap, fold_step by lia. do 2 f_equal. lia.
Qed.

Lemma product_empty a m n : (n < m)%Z -> product_over m n a = 1.
Proof. intros. unfold product_over. now replace (Z.to_nat _) with O by lia. Qed.

Lemma product_step a m n :
  (m <= n + 1)%Z -> product_over m (n + 1) a = product_over m n a * a (n + 1)%Z.
Proof.
  intros. unfold product_over. rewrite Z.add_sub_swap, fold_step by lia. do 2 f_equal. lia.
Qed.

Definition factorial_product n := eq_refl (factorial n).
Definition binomial_quotient n k := eq_refl (choose n k).

Lemma least_one a m : least_over m m a = a m.
Proof. unfold least_over. now rewrite Z.sub_diag. Qed.

Lemma least_step a m n :
  (m <= n)%Z -> least_over m (n + 1) a = Rmin (least_over m n a) (a (n + 1)%Z).
Proof. intros. unfold least_over. rewrite Z.add_sub_swap, fold_step by lia. do 2 f_equal. lia. Qed.

Lemma greatest_one a m : greatest_over m m a = a m.
Proof. unfold greatest_over. now rewrite Z.sub_diag. Qed.

Lemma greatest_step a m n : (m <= n)%Z ->
  greatest_over m (n + 1) a = Rmax (greatest_over m n a) (a (n + 1)%Z).
Proof.
  intros. unfold greatest_over. rewrite Z.add_sub_swap, fold_step by lia. do 2 f_equal. lia.
Qed.

Definition exp_add := exp_plus.
Definition exp_tangent := exp_ineq1_le.
Definition exp_log := exp_ln.

Lemma power_positive x y : 0 < x -> power x y = exp (y * ln x).
Proof. unfold power. now destruct (Rlt_dec 0 x). Qed.

Lemma power_of_zero x y : x = 0 /\ 0 < y -> power x y = 0.
Proof. intros. unfold power. destruct (Rlt_dec 0 x), (Rlt_dec x 0); split_indicators; lra. Qed.

Lemma power_step n x : (0 <= n)%Z \/ x <> 0 -> power x (IZR n + 1) = power x (IZR n) * x.
Proof.
  assert (Hwhole : forall z, Int_part (IZR z) = z).
  { intros z. unfold Int_part. rewrite <- (up_tech (IZR z) z); [lia | lra | apply IZR_lt; lia]. }
  intros H. unfold power. destruct (Rlt_dec 0 x); [now rewrite Rpower_plus, Rpower_1 |].
  destruct (Rlt_dec x 0); [rewrite <- plus_IZR, !Hwhole, powerRZ_add by lra; simpl; ring |].
  destruct H as [H%IZR_le | H]; split_indicators; lra.
Qed.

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

(** * Lists as the kernel's vectors, which are numbered from 1 *)

Definition last_index {A} (l : list A) := Z.of_nat (length l).
Definition entry {A} (default : A) (l : list A) (i : Z) := nth (Z.to_nat (i - 1)) l default.

Lemma fold_entries {A} op start (f : A -> R) x a m l :
  (forall i, a (m + Z.of_nat i)%Z = f (nth i l x)) ->
  fold_from op start a m (length l) = fold_left op (map f l) start.
Proof.
  intros H. rewrite <- (firstn_all l) at 2. generalize (le_n (length l)).
  generalize (length l) at 1 3 4.
  induction n as [| n IH]; intros Hn; [easy |].
  replace (firstn (S n) l) with (firstn n l ++ [nth n l x]).
  - rewrite map_app, fold_left_app, <- IH by lia. simpl. now rewrite H.
  - clear - Hn. revert l Hn. induction n; intros [| b l] Hn; simpl in *; try easy. f_equal.
    apply IHn. lia.
Qed.

Lemma sum_entries {A} (x : A) f l : sum f l = sum_over 1 (last_index l) (fun i => f (entry x l i)).
Proof.
  unfold sum_over, last_index. rewrite Z.add_simpl_r, Nat2Z.id, (fold_entries _ _ f x).
  - rewrite fold_symmetric by (intros; ring). induction l; simpl; congruence.
  - intros i. unfold entry. do 2 f_equal. lia.
Qed.

Lemma radius_entries {X : space} (x : X) l : l <> [] ->
  radius l = fun p => least_over 1 (last_index l) (fun j => d p (entry x l j)).
Proof.
  destruct l as [| q l]; [easy |]. intros _. extensionality p. unfold least_over, last_index.
  replace (Z.to_nat _) with (length l) by (simpl length; lia). rewrite (fold_entries _ _ (d p) x).
  - change (entry x (q :: l) 1) with q. simpl. generalize (d p q) (d_diameter X p q).
    induction l as [| q' l IH]; simpl; intros r Hr; [now apply Rmin_left |].
    rewrite Rmin_assoc. apply IH. split_cases; lra.
  - intros i. unfold entry. now replace (Z.to_nat _) with (S i) by lia.
Qed.

(** * Tactics for the generated file *)

Ltac unfold_formulas :=
  cbv beta delta [
    influence net_scale snap_scale cover_size proper_cover_size log_cover_size
    log_parametric_cover_size square_weight dyadic_level zero_error_bound explicit_epsilon
    margin_bound complexity linear_bound kl_bound relative_entropy Rpower ].

(** Two formulas are the same, up to the laws of a ring at each depth. *)
Ltac same :=
  lazymatch goal with
  | |- ?a = ?a => reflexivity
  | |- (fun _ => _) = _ => apply functional_extensionality; intro; same
  | |- power _ _ = _ => rewrite power_positive by positive; same
  | |- ?f _ = ?f _ => first [apply (f_equal f); same | ring]
  | |- ?f _ _ = ?f _ _ => first [ring | apply (f_equal2 f); same]
  | |- _ => ring
  end.

Ltac same_formula := intros; unfold_formulas; same.

Ltac same_classifier Π x :=
  unfold discriminant, lipschitz_bound;
  rewrite !(sum_entries x), (radius_entries x (positives Π)), (radius_entries x (negatives Π))
    by apply Π;
  same_formula.

(** The axiom follows from the lemma, with comparisons of integers read in Z. *)
Tactic Notation "by_lemma" uconstr(lemma) := intros; eapply lemma; (eassumption || tauto).
