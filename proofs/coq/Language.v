(** What the Python kernel's terms mean. Every number is a real, and an integer is a [whole] one. *)

From Soi Require Export Statements.

Definition whole (x : R) : Prop := exists n : Z, x = IZR n.
Definition ceiling (x : R) : Z := (- Int_part (- x))%Z.
Definition if_else (A : Prop) (x y : R) := indicator A * x + (1 - indicator A) * y.

(** x^y. A negative base is meant for whole exponents, and 0^0 is 1. *)
Definition power (x y : R) :=
  if Rlt_dec 0 x then Rpower x y
  else if Rlt_dec x 0 then powerRZ x (Int_part y)
  else indicator (y = 0).

(** Folds over the integers from m to n. *)
Definition steps (x : R) : nat := Z.to_nat (Int_part x).
Fixpoint fold_from (op : R -> R -> R) (start : R) (a : R -> R) (m : R) (n : nat) : R :=
  match n with O => start | S n => op (fold_from op start a m n) (a (m + INR n)) end.
Definition sum_over m n a := fold_from Rplus 0 a m (steps (n + 1 - m)).
Definition product_over m n a := fold_from Rmult 1 a m (steps (n + 1 - m)).
Definition least_over m n a := fold_from Rmin (a m) a (m + 1) (steps (n - m)).
Definition greatest_over m n a := fold_from Rmax (a m) a (m + 1) (steps (n - m)).

Definition factorial (n : R) := product_over 1 n (fun i => i).
Definition choose (n k : R) :=
  if_else (0 <= k <= n) (factorial n / (factorial k * factorial (n - k))) 0.
