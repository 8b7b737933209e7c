(** The kernel's rules, and what its solver is told, as lemmas for the replayed proofs. *)

From Soi Require Export Kernel.

(** * Integers *)

Lemma whole_number z : whole (IZR z).
Proof. now exists z. Qed.

Lemma whole_add {x y} : whole x -> whole y -> whole (x + y).
Proof. intros [a ->] [b ->]. rewrite <- plus_IZR. apply whole_number. Qed.

Lemma whole_mul {x y} : whole x -> whole y -> whole (x * y).
Proof. intros [a ->] [b ->]. rewrite <- mult_IZR. apply whole_number. Qed.

Lemma whole_neg {x} : whole x -> whole (- x).
Proof. intros [a ->]. rewrite <- opp_IZR. apply whole_number. Qed.

Lemma whole_sub {x y} : whole x -> whole y -> whole (x - y).
Proof. intros Hx Hy. exact (whole_add Hx (whole_neg Hy)). Qed.

Lemma whole_abs {x} : whole x -> whole (Rabs x).
Proof. intros [a ->]. rewrite <- abs_IZR. apply whole_number. Qed.

Lemma whole_min {x y} : whole x -> whole y -> whole (Rmin x y).
Proof. apply Rmin_case. Qed.

Lemma whole_max {x y} : whole x -> whole y -> whole (Rmax x y).
Proof. apply Rmax_case. Qed.

Lemma whole_if A {x y} : whole x -> whole y -> whole (if_else A x y).
Proof.
  unfold if_else. split_indicators; auto using whole_add, whole_mul, whole_sub, whole_number.
Qed.

Lemma integers_apart {x y} : whole x -> whole y -> x = y \/ x + 1 <= y \/ y + 1 <= x.
Proof.
  intros [a ->] [b ->]. rewrite <- !plus_IZR.
  assert (a = b \/ a + 1 <= b \/ b + 1 <= a)%Z as [-> | [|]] by lia; auto using IZR_le.
Qed.

Lemma whole_induction (A : R -> Prop) {s n} : whole s -> whole n -> A s ->
  (forall n, whole n -> s <= n /\ A n -> A (n + 1)) -> s <= n -> A n.
Proof.
  intros Hs Hn Hbase Hstep [k ->]%whole_above; try easy. clear Hn.
  induction k as [| k IH]; [now rewrite Rplus_0_r |]. rewrite S_INR, <- Rplus_assoc.
  apply Hstep; [auto using whole_add, whole_INR | pose (pos_INR k); split; [lra | easy]].
Qed.

(** * Logic *)

Lemma by_contradiction {A : Prop} : ~ ~ A -> A.
Proof. apply NNPP. Qed.

Lemma either {A B : Prop} : A \/ B -> (A -> False) -> (B -> False) -> False.
Proof. tauto. Qed.

Lemma not_both {A B : Prop} : ~ (A /\ B) -> (~ A -> False) -> (~ B -> False) -> False.
Proof. tauto. Qed.

Lemma unless {A B : Prop} : (A -> B) -> (~ A -> False) -> (B -> False) -> False.
Proof. tauto. Qed.

Lemma not_left {A B : Prop} : ~ (A \/ B) -> ~ A.
Proof. tauto. Qed.

Lemma not_right {A B : Prop} : ~ (A \/ B) -> ~ B.
Proof. tauto. Qed.

Lemma its_premise {A B : Prop} : ~ (A -> B) -> A.
Proof. tauto. Qed.

Lemma not_conclusion {A B : Prop} : ~ (A -> B) -> ~ B.
Proof. tauto. Qed.

Lemma iff_of_eq {A B : Prop} : A = B -> A <-> B.
Proof. now intros ->. Qed.

(** * The operations that the solver sees into *)

Lemma about_div x : ~ x = 0 -> x * / x = 1.
Proof. apply Rinv_r. Qed.

Lemma about_sqrt x : 0 <= x -> 0 <= sqrt x /\ sqrt x * sqrt x = x.
Proof. auto using sqrt_pos, sqrt_sqrt. Qed.

Lemma about_floor x : IZR (Int_part x) <= x /\ x < IZR (Int_part x) + 1.
Proof. pose (base_Int_part x). lra. Qed.

Lemma about_ceil x : x <= IZR (ceiling x) /\ IZR (ceiling x) - 1 < x.
Proof. unfold ceiling. rewrite opp_IZR. pose (base_Int_part (- x)). lra. Qed.

Lemma about_abs x : x < 0 /\ Rabs x = - x \/ 0 <= x /\ Rabs x = x.
Proof. split_cases; lra. Qed.

Lemma about_min x y : x <= y /\ Rmin x y = x \/ y < x /\ Rmin x y = y.
Proof. split_cases; lra. Qed.

Lemma about_max x y : x <= y /\ Rmax x y = y \/ y < x /\ Rmax x y = x.
Proof. split_cases; lra. Qed.

Lemma about_if A x y : A /\ if_else A x y = x \/ ~ A /\ if_else A x y = y.
Proof. unfold if_else. split_indicators; [left | right]; (split; [easy | ring]). Qed.

(** * Signs of polynomials *)

Lemma power_nat n x : power x (IZR (Z.of_nat n)) = x ^ n.
Proof. now rewrite pow_is_power. Qed.

Lemma of_lt {x y} : x < y -> 0 < y - x.
Proof. lra. Qed.

Lemma of_le {x y} : x <= y -> 0 <= y - x.
Proof. lra. Qed.

Lemma of_eq {x y} : x = y -> y - x = 0.
Proof. lra. Qed.

Lemma of_not_lt {x y} : ~ x < y -> 0 <= x - y.
Proof. lra. Qed.

Lemma of_not_le {x y} : ~ x <= y -> 0 < x - y.
Proof. lra. Qed.

Lemma sign_cases x : 0 < x \/ x = 0 \/ 0 < - x.
Proof. lra. Qed.

Lemma weaken {x} : 0 < x -> 0 <= x.
Proof. lra. Qed.

Lemma times_strict {x y} : 0 < x -> 0 < y -> 0 < x * y.
Proof. apply Rmult_lt_0_compat. Qed.

Lemma times {x y} : 0 <= x -> 0 <= y -> 0 <= x * y.
Proof. apply Rmult_le_pos. Qed.

Lemma times_zero x {y} : y = 0 -> x * y = 0.
Proof. intros ->. ring. Qed.

Lemma cancel_strict {x y} : 0 < x -> 0 < x * y -> 0 < y.
Proof. nra. Qed.

Lemma cancel {x y} : 0 < x -> 0 <= x * y -> 0 <= y.
Proof. nra. Qed.

Lemma cancel_zero {x y} : 0 < x -> x * y = 0 -> y = 0.
Proof. nra. Qed.

Lemma square x : 0 <= x * x.
Proof. apply Rle_0_sqr. Qed.

(** * Rational functions *)

Definition fraction (x top bottom : R) := bottom <> 0 /\ x = top / bottom.

Lemma fraction_plain x : fraction x x 1.
Proof. split; lra. Qed.

Lemma fraction_of {x y a b} : x = y -> fraction y a b -> fraction x a b.
Proof. now intros ->. Qed.

Lemma fraction_neg {x a b} : fraction x a b -> fraction (- x) (- a) b.
Proof. intros [? ->]. split; [| field]; easy. Qed.

Lemma fraction_add {x y a b c e} :
  fraction x a b -> fraction y c e -> fraction (x + y) (a * e + c * b) (b * e).
Proof. intros [? ->] [? ->]. split; [| field]; auto. Qed.

Lemma fraction_sub {x y a b c e} :
  fraction x a b -> fraction y c e -> fraction (x - y) (a * e - c * b) (b * e).
Proof. intros [? ->] [? ->]. split; [| field]; auto. Qed.

Lemma fraction_mul {x y a b c e} :
  fraction x a b -> fraction y c e -> fraction (x * y) (a * c) (b * e).
Proof. intros [? ->] [? ->]. split; [| field]; auto. Qed.

Lemma fraction_div {x y a b c e} :
  y <> 0 -> fraction x a b -> fraction y c e -> fraction (x / y) (a * e) (b * c).
Proof.
  intros Hy [? ->] [? ->]. assert (c <> 0) by (contradict Hy; subst; lra). split; [| field]; auto.
Qed.

Lemma fraction_pow n {x a b} :
  fraction x a b -> fraction (power x (IZR (Z.of_nat n))) (a ^ n) (b ^ n).
Proof.
  intros [? ->]. split; [now apply pow_nonzero |]. unfold Rdiv.
  now rewrite power_nat, Rpow_mult_distr, pow_inv.
Qed.

Lemma fractions_equal {x y a b c e} : fraction x a b -> fraction y c e -> a * e = c * b -> x = y.
Proof. intros [? ->] [? ->] ?. now field_simplify_eq; [lra |]. Qed.
