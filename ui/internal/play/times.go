package play

import (
	"fmt"
	"time"
)

func seconds(d time.Duration) string {
	if d <= 0 {
		return "-"
	}
	return fmt.Sprintf("%.1f s", d.Seconds())
}

func millis(d time.Duration) string {
	if d < 10*time.Millisecond {
		return fmt.Sprintf("%.1f ms", d.Seconds()*1000)
	}
	return fmt.Sprintf("%d ms", d.Milliseconds())
}

func minutes(d time.Duration) string {
	whole := int(max(d, 0).Seconds())
	return fmt.Sprintf("%d:%02d", whole/60, whole%60)
}
