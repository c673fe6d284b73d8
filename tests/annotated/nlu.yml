# 200 utterances, written by a language model for these tests. Many have two entities
# whose roles could be swapped, a value that comes twice, or one value inside another.
version: "3.1"

nlu:
- intent: book_flight
  examples: |
    - book a flight from [Paris]{"entity": "city", "role": "from"} to [London]{"entity": "city", "role": "to"}
    - I need to get to [Lisbon]{"entity": "city", "role": "to"} from [Dublin]{"entity": "city", "role": "from"} on [Friday](day).
    - Are there any cheap flights from [Oslo](origin) to [Rome](destination)?
    - i want to fly to [denver](destination) from [boston](origin) [tomorrow morning](time)
    - Show me flights that leave [Madrid](origin) and land in [Vienna](destination).
    - Find me a ticket from [York](origin) to [New York](destination).
    - I am in [Cairo](origin) and I have to be in [Athens](destination) by [noon](time).
    - How much does it cost to fly from [San Jose](origin) to [San Jose del Cabo](destination)?
    - Can I fly from [Lima](origin) to [Quito](destination) with a stop in [Bogotá](stopover)?
    - get me on the first plane out of [Chicago](origin) to [Seattle](destination)
    - I want to leave on [Monday](depart_day) and come back on [Thursday](return_day).
    - Is there a direct flight to [Zürich][{"entity": "city", "role": "to"}, {"entity": "hub"}] this week?
    - We need [2](adults) seats for adults and [3](children) for children.
    - Please change my flight from [May 3](old_date) to [May 30](new_date).
    - I would rather fly with [Lufthansa](wanted) than with [Ryanair](unwanted).
    - list the evening flights from [dallas](origin) to [atlanta](destination)
    - What time does the last flight from [NYC](origin:New York) arrive in [LA](destination:Los Angeles)?
    - Upgrade my seat from [economy](old_class) to [business](new_class), please.
    - I missed my connection in [Doha](stopover) on the way to [Nairobi](destination).
    - Book a round trip from [Perth](origin) to [Sydney](destination) and back to [Perth](return_city).

- intent: ground_travel
  examples: |
    - When is the next train from [Leeds](origin) to [Manchester](destination)?
    - call me a taxi from [the airport](origin) to [the Grand Hotel](destination)
    - How long does it take to drive to [Munich](destination) from [Berlin](origin)?
    - Pick me up at [King's Cross](origin) and drop me off at [Soho](destination).
    - I need a bus from [Kansas City](origin) to [Kansas](destination) on [Sunday](day).
    - give me directions from [home](origin) to [work](destination)
    - Does the ferry to [Tallinn](destination) leave from [Helsinki](origin)?
    - I want to rent a car in [Porto](pickup) and return it in [Faro](dropoff).
    - Take me to [Elm Street](destination) but avoid [Highway 9](avoid).
    - is there a lot of traffic on the way from [brooklyn](origin) to [queens](destination)
    - Which platform does the [9:15](time) train to [Bath](destination) leave from?
    - I have to leave at [7](depart_time) and arrive before [10](arrive_time).
    - How far is [St. Louis](destination) from [Memphis](origin)?
    - Find a charging station near [Lyon](place) on my route to [Nice](destination).
    - Can I take my [bike](item) on the train to [Utrecht](destination)?
    - send a cab to [12 Mill Road](origin) at [half past six](time)
    - I got on at [Central](origin) and got off at [Central Park](destination).
    - What is the quickest way to walk from [the museum](origin) to [the station](destination)?
    - Reserve [2](count) tickets for the [2](hour) o'clock coach.
    - My train from [Milan](origin) was late, so I missed the one to [Turin](destination).

- intent: move_money
  examples: |
    - Transfer [$200](amount) from [savings]{"entity": "account", "role": "from"} to [checking]{"entity": "account", "role": "to"}.
    - move [50 euros](amount) into my [holiday fund](to_account) from my [current account](from_account)
    - [Anna](sender) sent [Boris](recipient) [£30](amount) yesterday.
    - Did [Priya](sender) pay [Tom](recipient) for the tickets?
    - I want to send [$40.50](amount) to [Maria](recipient).
    - Ask [Kofi](sender) to send the rent to [Elena](recipient).
    - How many [yen](to_currency) can I get for [100](amount) [dollars](from_currency)?
    - convert [300](amount) [pounds](from_currency) to [francs](to_currency)
    - [Omar](debtor) owes [Lucy](creditor) [twenty dollars](amount).
    - Pay my [electricity](bill) bill with my [credit card](method).
    - Raise my daily limit from [500](old_limit) to [1,500](new_limit).
    - I was charged [$15](charged) but the price was [$12](price).
    - Has the money from [Acme Ltd](sender) reached my [business account](to_account) yet?
    - Split the bill between [Ann](person) and [Ann Marie](person).
    - [Jin](borrower) borrowed [$75](amount) from [Carlos](lender) last week.
    - please cancel the payment to [netflix](payee) on [the first of june](date)
    - Set up a monthly transfer of [£100](amount) to [Grandma](recipient).
    - Send [10](amount) dollars to [Sam](recipient) in [10](delay) days.
    - Freeze the card ending in [4821](frozen) and use the one ending in [9077](active).
    - The refund should go to [PayPal](wanted), not to my [debit card](unwanted).

- intent: send_message
  examples: |
    - Forward the email from [Nadia]{"entity": "person", "role": "sender"} to [Peter]{"entity": "person", "role": "recipient"}.
    - tell [mom](recipient) that [dad](subject) will be late
    - Did [Hugo](sender) write to [Ingrid](recipient) this morning?
    - Send a message to [Lee](recipient) and copy [Lee Chan](cc).
    - Show me the messages that [Sofia](sender) sent to [Mark](recipient).
    - Remind [Jack](recipient) to call [Jill](subject) at [five](time).
    - read me the last text from [alice](sender)
    - Email the [budget report](file) to [finance@example.com](recipient).
    - Let [Dr. Patel](recipient) know that I am running [ten minutes](delay) late.
    - Share [Emma](owner)'s photos with [Noah](recipient).
    - I want to introduce [Yuki](subject) to [Pablo](recipient).
    - Ask [Greta](recipient) whether [Felix](subject) is coming to dinner.
    - Block all calls from [555-0142](blocked) and send the others to [voicemail](target).
    - Reply to [Chloe](recipient) on [WhatsApp](app) instead of [Slack](old_app).
    - Has [Ravi](sender) answered the invitation from [Mei](host)?
    - write to [my landlord](recipient) about [the broken heater](topic)
    - Translate this message from [German](from_language) into [Spanish](to_language).
    - [Will](sender) asked [May](recipient) to bring the keys.
    - Give [Tariq](recipient) the phone number of [Helen](subject).
    - Delete every email from [Oscar](sender) that is older than [a month](age).

- intent: calendar
  examples: |
    - Move my meeting from [Tuesday]{"entity": "day", "role": "old"} to [Wednesday]{"entity": "day", "role": "new"}.
    - block my calendar from [2 pm](start) until [4 pm](end)
    - The workshop starts on [March 1](start) and ends on [March 12](end).
    - Schedule [lunch](event) with [Dana](person) before the [review](other_event).
    - Wake me up at [6:30](time) on [Saturday](day).
    - Put the [dentist](event) after the [school run](other_event) on [Friday](day).
    - Change my alarm from [7](old_time) to [7:30](new_time).
    - [Ben](substitute) will replace [Carla](absent) at the conference.
    - set a timer for [15](minutes) minutes and [15](seconds) seconds
    - I will be on holiday from [July](start) to [September](end).
    - Remind me to [water the plants](task) every [Monday](day).
    - Cancel my appointment with [Mr. Okafor](person) on [the 14th](date).
    - Invite [Zoe](guest) to the party that [Liam](host) is giving.
    - What do I have planned between [noon](start) and [three](end)?
    - push the [standup](event) back by [half an hour](delay)
    - Book [room 4](room) for [4](people) people.
    - May I take a day off in [May](month)?
    - The deadline was moved to [Friday](new_day) from [Monday](old_day).
    - Am I free on [Thursday](day) or on [Thursday week](other_day)?
    - If it is [9 am](time) in [Tokyo](from_zone), what time is it in [Toronto](to_zone)?

- intent: order_food
  examples: |
    - I would like to order two [pizza](food)s and a [salad](food).
    - can i get a [burger](food) with [cheese](with) but without [onions](without)
    - Replace the [fries](removed) with [rice](added), please.
    - Book a table for [two](people) at [8](time).
    - I want a [large]{"entity": "size", "group": "1"} [latte]{"entity": "drink", "group": "1"} and a [small]{"entity": "size", "group": "2"} [tea]{"entity": "drink", "group": "2"}.
    - Order [chicken](food) and [chicken soup](food) from [Golden Wok](restaurant).
    - I asked for [oat milk](wanted) but I got [soy milk](received).
    - find a [thai](cuisine) restaurant near [the harbour](place)
    - We need a table for [6](people) people at [6](time) tonight.
    - Can I use [honey](added) instead of [sugar](removed) in this cake?
    - Deliver the [sushi](food) to [my office](address) by [1 pm](time).
    - My son is allergic to [peanut](allergen)s, so leave them out.
    - Is [Luigi's](restaurant) cheaper than [Casa Verde](other_restaurant)?
    - add three [bagel](food)s to my order
    - How long should I bake [salmon](food) at [200 degrees](temperature)?
    - I prefer [red wine](wanted) to [beer](unwanted).
    - Put the [sauce](topping) on the [noodles](food), not on the side.
    - Do you have a [vegan](diet) version of the [crème brûlée](food)?
    - Change my reservation from [four](old_people) people to [five](new_people).
    - how many [grams](to_unit) are there in a [cup](from_unit) of [flour](food)

- intent: shopping
  examples: |
    - I want to exchange the [blue](old_colour) shirt for a [green](new_colour) one.
    - You sent me size [8](received) but I ordered size [10](wanted).
    - Where is my order [A-20391](order)?
    - Ship it to [Glasgow](shipping) and send the invoice to [Cardiff](billing).
    - show me [laptop](product)s that cost between [$400](lowest) and [$900](highest)
    - Does this [case](accessory) fit the [Pixel 8](product)?
    - Is the [iPhone 15 Pro](product) much heavier than the [iPhone 15](other_product)?
    - I bought the [kettle](product) on [Monday](bought) and it broke on [Wednesday](broke).
    - Remove the [lamp](removed) from my basket and add the [rug](added).
    - please add [milk](item) to my [grocery](list) list
    - I would like to switch from the [Basic](old_plan) plan to the [Premium](new_plan) plan.
    - The code [SAVE20](coupon) does not work on the [boots](product).
    - This is a gift from [Aunt Rosa](sender) for [Leo](recipient).
    - Can I collect my parcel in [Bristol](new_store) instead of [Exeter](old_store)?
    - Buy [3](count) packs of [3](pack_size) batteries.
    - my [headphones](product) arrived without the [charger](missing)
    - The price dropped from [€80](old_price) to [€65](new_price) after I paid.
    - Do you sell [coffee](product) as well as [coffee filters](product)?
    - I need the [desk](product) to be delivered before [Christmas](date) 🎄
    - My address has changed. I have moved from [Oak Lane](old_address) to [Birch Avenue](new_address).

- intent: media
  examples: |
    - play [Yesterday](song) by [the Beatles](artist)
    - Add [Blue](song) to my [Blue Mondays](playlist) playlist.
    - Move the music from the [kitchen](from_room) to the [bedroom](to_room).
    - I want to hear [Chicago](song) by [Chicago](artist).
    - Play something by [Nina Simone](artist) after this song by [Adele](current_artist).
    - turn the volume down from [9](old_level) to [4](new_level)
    - Show me films that [Greta Gerwig](director) directed with [Saoirse Ronan](actor) in them.
    - Skip to episode [3](episode) of season [2](season).
    - Did [Arsenal](winner) beat [Chelsea](loser) last night?
    - Copy my playlists from [Spotify](from_app) to [Tidal](to_app).
    - put on some [jazz](genre) in the [living room](room)
    - Who covered [Hurt](song) after [Nine Inch Nails](artist)?
    - I want to watch it in [French](audio) with [English](subtitles) subtitles.
    - Give [Dune](book) a rating of [5](rating) out of [5](best) stars.
    - Cast the video from my [phone](from_device) to the [TV](to_device).
    - Find the podcast where [Ira](host) interviews [Malala](guest).
    - rewind the film by [thirty seconds](duration)
    - Play "[Let It Be](song)" once more, please.
    - Is [Alien](film) older than [Aliens](other_film)?
    - Record the match between [Brazil](team) and [Japan](team) on [Sunday](day).

- intent: home_and_health
  examples: |
    - Turn on the [hall](on_room) light and turn off the [porch](off_room) light.
    - raise the temperature from [18](old_level) to [21](new_level) degrees
    - Take [2](dose) tablets every [8](interval) hours.
    - My doctor switched me from [ibuprofen](old_drug) to [naproxen](new_drug).
    - Start the [dishwasher](second_device) when the [dryer](first_device) has finished.
    - dim the lights in the [study](room) to [40%](level)
    - The pain started in my [back](first_place) and spread to my [leg](second_place).
    - Lock the [front door](door) but leave the [garage](open_door) open.
    - [Dr. Novak](referrer) referred me to [Dr. Silva](specialist).
    - Will it be warmer in [Seville](place) than in [Naples](other_place) [tomorrow](day)?
    - Is it safe to take [aspirin](drug) together with [warfarin](other_drug)?
    - close the blinds at [sunset](close_time) and open them at [sunrise](open_time)
    - I have had a [headache](symptom) since [Tuesday](start).
    - Send the vacuum to the [bathroom](second_room) after the [hallway](first_room).
    - My weight went from [82](old_weight) to [77](new_weight) kilos.
    - what's the weather like in [são paulo](place) [this weekend](day)
    - Please send my prescription to the pharmacy on [High Street](place).
    - Set the [oven](device) to [180](level) for [25 minutes](duration).
    - [Nora](carer) looks after [Walter](patient) on weekdays.
    - I ran [5](distance) miles in [45](duration) minutes today.

- intent: work_and_support
  examples: |
    - Reassign the ticket from [Ivan]{"entity": "person", "role": "old"} to [Fatima]{"entity": "person", "role": "new"}.
    - merge [develop](from_branch) into [main](to_branch)
    - [Grace](manager) is the manager of [Henry](report).
    - Rename [notes.txt](old_name) to [ideas.txt](new_name).
    - Copy the files from [Downloads](from_folder) to [Archive](to_folder).
    - I upgraded from version [2.1](old_version) to [2.10](new_version) and now it crashes.
    - Give [Aisha](recipient) access to the folder that belongs to [Dmitri](owner).
    - The app works on [Android](working) but not on [iOS](broken).
    - Can you convert this [Word](from_format) document to [PDF](to_format)?
    - [Northwind](buyer) bought [Contoso](bought) in [2019](year).
    - i get error [404](code) whenever i open the [billing](page) page
    - The [Tenant](notifier) must notify the [Landlord](notified) within [30 days](period).
    - Transfer me from [sales](from_team) to [technical support](to_team), please.
    - [Paul](author) wrote the report and [Paula](reviewer) checked it.
    - Change the priority from [low](old_priority) to [high](new_priority).
    - Restore the [staging](target) database from the [production](origin) backup.
    - I can't log in. My username is [jdoe42](user).
    - Who does [Samir](report) report to in the [Warsaw](office) office?
    - Print [4](copies) copies of page [4](page).
    - Make [Olga](new_owner) the owner instead of [Victor](old_owner).

- synonym: New York  # this and what follows must come through untouched
  examples: |
    - NYC
    - the Big Apple

- regex: order
  examples: |
    - [A-Z]-\d{5}

- lookup: city
  examples: |
    - Paris
    - London

responses:
  utter_done:
    -   text:   'All done!'
