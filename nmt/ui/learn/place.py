"""Where a visitor is in the lesson."""

from dataclasses import dataclass

LAST = 10**6


@dataclass
class Place:
    screen: int = 0
    step: int = 0
    steps: int = 1

    def among(self, steps: int) -> int:
        """A screen says how many steps it has, and is told which one to draw."""
        self.steps, self.step = steps, min(self.step, steps - 1)
        return self.step

    def go(self, screen: int, step: int = 0) -> None:
        self.screen, self.step, self.steps = screen, step, 1

    def next(self, screens: int) -> None:
        if self.step + 1 < self.steps:
            self.step += 1
        elif self.screen + 1 < screens:
            self.go(self.screen + 1)

    def back(self) -> None:
        if self.step:
            self.step -= 1
        elif self.screen:
            self.go(self.screen - 1, LAST)
