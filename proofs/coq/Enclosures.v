(** Rational bounds on exp, ln and π, which Coq computes for itself in place of Arb. *)

From Coq Require Import QArith Qreals Qround Machin.
From Soi Require Export Basics.
Open Scope R_scope.

Definition rational (q : Q) : R :=
  match Qden q with xH => IZR (Qnum q) | bottom => IZR (Qnum q) / IZR (Zpos bottom) end.

Lemma rational_Q2R q : rational q = Q2R q.
Proof. destruct q as [top []]; try easy. unfold rational, Q2R. simpl. field. Qed.

Definition enclosed (x : R) (low high : Q) := rational low <= x /\ x <= rational high.

Lemma Qle_bool_R p q : Qle_bool p q = true -> Q2R p <= Q2R q.
Proof. now intros ?%Qle_bool_iff%Qle_Rle. Qed.

Lemma Q2R_one : Q2R 1 = 1.
Proof. unfold Q2R. simpl. field. Qed.

(** A lower bound on exp x, from 1 + x/2ⁿ by n squarings, rounded down to multiples of 1/k. *)
Fixpoint exp_below (n : nat) (k : positive) (x : Q) : Q :=
  match n with
  | O => 1 + x
  | S n => let y := exp_below n k (x * (1 # 2)) in
           if Qle_bool 0 y then Qfloor (y * y * (Zpos k # 1)) # k else 0
  end.

Lemma exp_below_le n k : forall x, Q2R (exp_below n k x) <= exp (Q2R x).
Proof.
  induction n as [| n IH]; intros x; cbn [exp_below].
  { rewrite Q2R_plus, Q2R_one. apply exp_ineq1_le. }
  specialize (IH (x * (1 # 2))%Q). set (y := exp_below _ _ _) in *. destruct (Qle_bool 0 y) eqn:H.
  2: { rewrite RMicromega.Q2R_0. left. apply exp_pos. }
  apply Qle_bool_R in H. rewrite RMicromega.Q2R_0 in H.
  replace (Q2R x) with (Q2R (x * (1 # 2)) + Q2R (x * (1 # 2)))
    by (rewrite Q2R_mult; unfold Q2R at 2 4; simpl; lra).
  rewrite exp_plus. apply Rle_trans with (Q2R y * Q2R y); [| nra].
  pose proof (Qle_Rle _ _ (Qfloor_le (y * y * (Zpos k # 1)))) as G. rewrite !Q2R_mult in G.
  set (z := Qfloor _) in *. apply div_le; [now apply IZR_lt |].
  unfold Q2R at 1 4 in G. simpl in *. lra.
Qed.

Definition exp_at_least n k x low := Qle_bool low (exp_below n k x).
Definition exp_at_most n k x high := (Qle_bool 0 high && Qle_bool 1 (high * exp_below n k (- x)))%bool.

Lemma exp_at_least_R n k x low : exp_at_least n k x low = true -> Q2R low <= exp (Q2R x).
Proof. intros ?%Qle_bool_R. pose (exp_below_le n k x). lra. Qed.

Lemma exp_at_most_R n k x high : exp_at_most n k x high = true -> exp (Q2R x) <= Q2R high.
Proof.
  intros [H0%Qle_bool_R H1%Qle_bool_R]%andb_prop. pose proof (exp_below_le n k (- x)) as H.
  rewrite RMicromega.Q2R_0 in H0. rewrite Q2R_mult, Q2R_one in H1. rewrite Q2R_opp, exp_Ropp in H.
  rewrite <- (Rmult_1_l (exp _)). apply (le_div (Q2R high)); [apply exp_pos | unfold Rdiv; nra].
Qed.

Lemma enclose_exp n k a b low high {x} : enclosed x a b ->
  (exp_at_least n k a low && exp_at_most n k b high)%bool = true -> enclosed (exp x) low high.
Proof.
  unfold enclosed. rewrite !rational_Q2R.
  intros [Ha Hb] [?%exp_at_least_R ?%exp_at_most_R]%andb_prop. rewrite exp_le in Ha, Hb. lra.
Qed.

Lemma enclose_log n k a b low high {x} : enclosed x a b ->
  (exp_at_most n k low a && exp_at_least n k high b)%bool = true -> enclosed (ln x) low high.
Proof.
  unfold enclosed. rewrite !rational_Q2R.
  intros [Ha Hb] [?%exp_at_most_R ?%exp_at_least_R]%andb_prop. pose (exp_pos (Q2R low)).
  split; apply exp_le; rewrite exp_ln; lra.
Qed.

(** The partial sums of π/4 = 2·atan(1/3) + atan(1/7), which lie on each side of it in turn. *)
Fixpoint Q_pow (x : Q) (n : nat) : Q := match n with O => 1 | S n => x * Q_pow x n end.
Definition pi_term (n : nat) : Q := let odd := (2 * n + 1)%nat in
  Q_pow (-1) n * (2 * Q_pow (1 # 3) odd + Q_pow (1 # 7) odd) * (1 # Pos.of_succ_nat (2 * n)).
Fixpoint pi_sum (n : nat) : Q := match n with O => pi_term O | S k => Qred (pi_sum k + pi_term n) end.

Lemma pi_sum_R n : Q2R (pi_sum n) = sum_f_R0 (tg_alt PI_2_3_7_tg) n.
Proof.
  assert (Hpow : forall x k, Q2R (Q_pow x k) = Q2R x ^ k).
  { induction k; simpl; [apply Q2R_one | now rewrite Q2R_mult, IHk]. }
  assert (H : forall k, Q2R (pi_term k) = tg_alt PI_2_3_7_tg k).
  { intros k. unfold pi_term, tg_alt, PI_2_3_7_tg, Ratan_seq.
    rewrite !Q2R_mult, Q2R_plus, Q2R_mult, !Hpow. unfold Q2R. cbn [Qnum Qden].
    rewrite Zpos_P_of_succ_nat, <- Nat2Z.inj_succ, <- INR_IZR_INZ, Nat.add_1_r.
    rewrite Rinv_1, !Rmult_1_r, !Rmult_1_l. unfold Rdiv. ring. }
  induction n; cbn [pi_sum sum_f_R0]; [easy |].
  now rewrite (Qeq_eqR _ _ (Qred_correct _)), Q2R_plus, IHn, H.
Qed.

Lemma enclose_pi n low high :
  (Qle_bool low (4 * pi_sum (S (2 * n))) && Qle_bool (4 * pi_sum (2 * n)) high)%bool = true ->
  enclosed PI low high.
Proof.
  intros [Hlow%Qle_bool_R Hhigh%Qle_bool_R]%andb_prop. unfold enclosed.
  rewrite !rational_Q2R. rewrite Q2R_mult, pi_sum_R in Hlow, Hhigh.
  replace (Q2R 4) with 4 in * by (unfold Q2R; simpl; field). pose (PI_2_3_7_ineq n). lra.
Qed.
