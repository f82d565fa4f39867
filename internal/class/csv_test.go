package class

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestCSVKeepsNamesTextAndScoresNumbers(t *testing.T) {
	s := Standings{
		Pupils: []Row{
			{Rank: 1, Name: `=SUM(1,"2")`, Table: 2, Status: Seated, Tally: Tally{7, 2, 1, 1250}},
			{Rank: 2, Name: "-1+1", Status: Left, Tally: Tally{Score: -3, Games: 1}},
		},
		Games: []Game{
			{Name: "@p1", Number: 2, Table: 3, Mode: "chain", Tally: Tally{Score: -1, Games: 1}, Source: "verified", Wrong: new(2)},
			{Name: "p2", Number: 1, Table: 1, Mode: "classic", Tally: Tally{Score: 4}, Source: "reported"},
		},
	}
	assert.Equal(t, `rank,name,score,games,wins,fastest_seconds,table,status
1,"'=SUM(1,""2"")",7,2,1,1.250,2,seated
2,'-1+1,-3,1,0,,,left
`, string(s.PupilsCSV()))
	assert.Equal(t, `name,game,table,mode,score,won,finished,fastest_seconds,source,wrong_claims
'@p1,2,3,chain,-1,false,true,,verified,2
p2,1,1,classic,4,false,false,,reported,
`, string(s.GamesCSV()))
}
