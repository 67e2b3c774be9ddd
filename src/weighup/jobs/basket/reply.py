"""Puts a plan into the result's shape and the reader's language. It decides nothing."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from weighup.jobs.report import Reporter, offer_fields
from weighup.messages import message
from weighup.rules.basket import findings
from weighup.rules.basket.bill import Bill
from weighup.rules.basket.building import Basket, is_known, order_lines
from weighup.rules.basket.choosing import Choice
from weighup.schemas import basket as schema
from weighup.schemas.common import note


@dataclass(frozen=True, slots=True)
class Reply(Reporter):
    basket: Basket

    def units(self, count: int) -> str:
        return self.market.money(self.basket.amount(count)).plain()

    def known(self, bill: Bill) -> str | None:
        return self.units(bill.total) if is_known(self.basket, bill) else None

    def answer(self, choice: Choice | None, is_whole: bool) -> dict[str, Any]:
        """The result's fields that depend on there being a plan."""
        if choice is None:
            unknown = ("landed_cost", "at_least", "floor", "without_unverified", "one_shop", "filler")
            return {
                **dict.fromkeys(unknown),
                **dict.fromkeys(("exact", "unknown_may_win", "confirmed"), False),
                **{name: [] for name in ("orders", "shops", "promotions", "risks", "self_check")},
                "next_steps": [self.step(message("find_offers.basket"))],
            }
        basket, bill = self.basket, choice.bill
        untested, total = basket.unverified(bill), self.known(bill)
        without = findings.total_if_tested_only(basket, bill) if untested and total else None
        shops = self._shops(choice)
        return {
            "landed_cost": total,
            "at_least": self.units(bill.total),
            "exact": choice.is_exact and total is not None,
            "unknown_may_win": choice.hopeful is not None,
            "floor": self.units(min(choice.floor, bill.total)),
            "confirmed": is_whole and findings.is_confirmed(basket, choice),
            "without_unverified": None if without is None else self.units(without),
            "orders": [*self._orders(bill)],
            "one_shop": shops[0] if choice.alone else None,
            "shops": shops[: self.most],
            "filler": self._filler(choice),
            "next_steps": [*map(self.step, findings.next_steps(basket, choice))],
            "promotions": self._promotions(bill),
            "risks": [note(one, self.language) for one in findings.risks(basket, bill)],
            "self_check": [self.check(*one) for one in findings.self_check(basket, choice)],
        }

    def _orders(self, bill: Bill) -> Iterator[schema.ShopOrder]:
        for order, own in sorted(bill.orders.items(), key=lambda pair: (-pair[1].total, pair[0])):
            lines = order_lines(self.basket, bill, order)
            figures: dict[str, Any] = {one.kind: self.amount(one.amount and abs(one.amount)) for one in lines}
            yield schema.ShopOrder(
                retailer=self.basket.shops[order],
                items=[self._item(bill, at) for at in self.basket.bought(bill, order)],
                **figures,
                landed_cost=None if None in figures.values() else self.units(own.total),
                at_least=self.units(own.total),
                lines=[*map(self.line, lines)],
            )

    def _item(self, bill: Bill, at: int) -> schema.BoughtItem:
        ware = self.basket.wares[at]
        return schema.BoughtItem(
            **offer_fields(ware.listing),
            item=ware.item.name,
            quantity=bill.plan[at] * ware.lot,
            filler=not ware.item.quantity,
            goods=self.units(self.basket.problem.options[at].price * bill.plan[at]),
            paid=self.units(bill.paid[at]),
            confirmed=ware.listing.confirmation(self.market.now) is not None,
            flags=[*ware.flags],
        )

    def _shops(self, choice: Choice) -> list[schema.OneShop]:
        """The cheapest of those that have everything first."""
        basket, rows = self.basket, []
        stocked: dict[int, set[str]] = {}
        for at, ware in enumerate(basket.wares):
            stocked.setdefault(basket.problem.order_of(at), set()).add(ware.item.name)
        is_priced = is_known(basket, choice.bill)
        for order, name in enumerate(basket.shops):
            bill = choice.alone.get(order)
            lacks = [one.name for one in basket.items if one.name not in stocked[order]]
            total = self.known(bill) if bill else None
            row = schema.OneShop(
                retailer=name,
                landed_cost=total,
                at_least=self.units(bill.total) if bill else None,
                savings=self.units(bill.total - choice.bill.total) if bill and total and is_priced else None,
                lacks=lacks,
            )
            key = (len(lacks), not total, bill.total if bill else 0, order not in choice.bill.orders, name)
            rows.append((key, row))
        return [row for _, row in sorted(rows, key=lambda pair: pair[0])]

    def _filler(self, choice: Choice) -> schema.Filler | None:
        basket, shop = self.basket, None
        if bill := choice.with_fillers:
            added = {at: count for at, count in bill.plan.items() if not basket.wares[at].item.quantity}
            total = bill.total
            extra = sum(basket.problem.options[at].price * count for at, count in added.items())
            names: object = [
                message(
                    "filler.piece",
                    count=count,
                    name=basket.wares[at].item.name,
                    shop=basket.shops_of([at])[0],
                )
                for at, count in added.items()
            ]
        elif choice.gap:
            (bill, gap), added = choice.gap, {}
            total, extra, names = gap.total, gap.extra, (shop := basket.shops[gap.order])
        else:
            return None
        if not (is_known(basket, bill) and is_known(basket, choice.bill)):
            return None
        is_moved = {at: count for at, count in bill.plan.items() if at not in added} != choice.bill.plan
        said = message(
            f"filler.{'listed' if added else 'any'}{'.moved' * is_moved}",
            names=names,
            extra=basket.money(extra),
            total=basket.money(total),
            saving=basket.money(choice.bill.total - total),
        )
        return schema.Filler(
            landed_cost=self.units(total),
            savings=self.units(choice.bill.total - total),
            retailer=shop,
            extra=self.units(extra),
            orders=[*self._orders(bill)],
            changes_plan=is_moved,
            message=self.say(said),
        )

    def _promotions(self, bill: Bill) -> list[schema.PromotionRow]:
        """All that apply, and then a few that do not."""
        savings = [(one, self.basket.saving(one, bill)) for one in self.basket.promotions]
        savings.sort(key=lambda pair: (pair[1] is None, -(pair[1] or 0), pair[0].scope.isdisjoint(bill.plan)))
        applied = sum(saving is not None for _, saving in savings)
        return [
            schema.PromotionRow(
                text=one.promotion.code,
                layer=one.layer,
                shops=self.basket.shops_of(one.scope & bill.plan.keys() or one.scope),
                status=one.promotion.status,
                applied=saving is not None,
                savings=self.units(saving or 0),
                message=self.say(findings.outcome(self.basket, bill, one)),
            )
            for one, saving in savings[: self.most and applied + self.most]
        ]
