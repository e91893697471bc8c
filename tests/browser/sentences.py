"""Twenty sentences for each page, written for these tests."""

ARABIC = """\
فتح الطبيب النافذة الصغيرة.
لماذا تأخر القطار هذا الصباح؟
اشتريت iPhone 15 Pro أمس
عمري ١٥ سنة وأخي عمره 20.
قَرَأَتِ البِنْتُ القِصَّةَ.
لا لا لا
جدتي تصنع خبزا لذيذا، وأنا أساعدها.
قال: «سأعود غدا».
نسيت مظلتي (السوداء) في المطعم.
Google شركة كبيرة جدا
هل يمكنك أن تغلق الباب من فضلك؟
السماء صافية والنجوم كثيرة الليلة
يعمل أبي في New York منذ 2019.
القطة نائمة تحت الطاولة!
لم أفهم سؤال المعلم.
سنسافر إلى المغرب في الصيف.
أحب الشاي 😀 كثيرا
جميـــل جدا هذا المكان
ﺃﻧﺎ ﺃﺣﺐ ﺍﻟﺒﺤﺮ
ثمن الكتاب 3.5 دولار فقط.""".splitlines()

ENGLISH = """\
The doctor opened the small window.
Why was the train late this morning?
very very good
My grandmother bakes bread, and I help her.
I forgot my umbrella (the black one).
She said "thank you" and smiled.
We have 15 books at school.
Please forgive me.
The students are studying science.
I DON’T UNDERSTAND THE QUESTION
The sky is clear tonight!
Dr. Rao works in a big hospital.
Can you close the door?
He wrote سلام عليكم on the wall.
i drink too much coffee
The farmer sold his old cow.
Our teacher speaks three languages.
It will rain in the evening.
I love music 😀
How far is the station from here?""".splitlines()
